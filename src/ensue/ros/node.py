"""What every node shares: validated parameters, QoS, ticking, and a shutdown that stops motion."""

import signal
import sys
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import rclpy
from ensue_ros import msg
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from ensue.model.files import InputError
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, load_site
from ensue.ros.convert import decode
from ensue.state.belief import Belief

T = TypeVar("T", str, int, float, bool)

MAP = "map"
ODOM = "odom"
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For sensors. It matches reliable and best-effort drivers alike."""
EVERY = QoSProfile(depth=100)
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_SHUTDOWN_TIME = 3.0


class EnsueNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._state = msg.Belief()
        self._belief: Belief | None = None

    def setting(
        self, name: str, default: T, description: str, span: tuple[T, T] | None = None
    ) -> T:
        """Declare a read-only parameter, of the default's type and within a span."""
        descriptor = ParameterDescriptor(description=description, read_only=True)
        if span and isinstance(default, int):
            descriptor.integer_range = [IntegerRange(from_value=span[0], to_value=span[1])]
        elif span:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=span[0], to_value=span[1])
            ]
        return self.declare_parameter(name, default, descriptor).value

    def _file(self, name: str) -> str:
        if value := self.setting(name, "", f"A {name} file, or the name of a built-in one."):
            return value
        raise InputError(f"the parameter {name!r} is required")

    @cached_property
    def site(self) -> Site:
        return load_site(self._file("site"))

    @cached_property
    def robot(self) -> Robot:
        return load_robot(self._file("robot"))

    @property
    def now(self) -> float:
        return round(self.get_clock().now().nanoseconds * 1e-9, 6)

    def every(self, period: float, callback: Callable[[], None]) -> Any:
        """A timer on the steady clock, which runs on when simulated time does not."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def follow_state(self) -> None:
        def keep(message: msg.Belief) -> None:
            self._state, self._belief = message, None

        self.create_subscription(msg.Belief, "state", keep, LATCHED)

    @property
    def belief(self) -> Belief:
        """The newest state, decoded only when it is wanted."""
        self._belief = self._belief or decode(self._state, Belief)
        return self._belief

    def wind_down(self) -> bool:
        """Stop whatever this node has set moving. Called until it says that it has."""
        return True


def spin(make: Callable[[], EnsueNode]) -> None:
    """Run a node until a signal. ROS stays up until the node has cancelled its goals."""
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: signals.append(received))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make()
    except (InputError, ParameterException) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        while not signals:
            executor.spin_once(0.2)
    finally:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        limit = time.monotonic() + _SHUTDOWN_TIME
        while not node.wind_down() and time.monotonic() < limit:
            executor.spin_once(0.02)
        executor.shutdown()
        node.destroy_node()
        rclpy.shutdown()
