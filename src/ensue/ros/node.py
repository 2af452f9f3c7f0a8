"""What every node shares: validated parameters, QoS, ticking, and a shutdown that stops motion."""

import contextlib
import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import rclpy
from ensue_ros import msg
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message, serialize_message
from rclpy.signals import SignalHandlerOptions

from ensue.model.files import InputError, accessing
from ensue.model.repertoire import Repertoire
from ensue.model.robot import Robot, load_robot
from ensue.model.site import Site, load_site
from ensue.ros.convert import decode
from ensue.ros.executor import LeanExecutor
from ensue.ros.graph import REFUSED
from ensue.ros.heartbeat import PERIOD, Heart
from ensue.state.belief import Belief
from ensue.state.stored import Memo

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""For sensors. It matches reliable and best-effort drivers alike."""
EVERY = QoSProfile(depth=100)
_SHUTDOWN_TIME = 3.0


class EnsueNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._state = serialize_message(msg.Belief())
        self._belief: Belief | None = None
        self.heart = Heart(self)
        self.every(PERIOD, self.heart.beat)

    def setting[T: (str, int, float, bool)](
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
        from ensue.motion.stations import settle  # It is large, and some nodes have no site.

        return settle(load_site(self._file("site")), self.robot)

    @cached_property
    def robot(self) -> Robot:
        return load_robot(self._file("robot"))

    @cached_property
    def repertoire(self) -> Repertoire:
        """On simulated time, what is taught and mended is kept apart from the real robot's."""
        root = self.setting("tasks", "", "The folder of the taught tasks.")
        simulated = self.get_parameter("use_sim_time").value
        return Repertoire(self.robot, simulated, Path(root).expanduser() if root else None)

    @cached_property
    def memory(self) -> Path:
        """The folder for what outlives this node. Each domain and namespace has its own."""
        given = self.setting("memory", "", "The folder for the journal and the state.")
        usual = Path(
            os.environ.get("ROS_HOME", "~/.ros"), "ensue", str(self.context.get_domain_id())
        )
        folder = Path(given or usual / self.get_namespace().strip("/")).expanduser()
        with accessing(f"memory: {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
        return folder

    def memo[M](self, name: str, kind: type[M]) -> Memo[M]:
        return Memo(self.memory / f"{name}.json", kind)

    @property
    def now(self) -> float:
        return round(self.get_clock().now().nanoseconds * 1e-9, 6)

    def every(self, period: float, callback: Callable[[], None], on: Node | None = None) -> Any:
        """A timer on the steady clock, which runs on when simulated time does not."""
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        return (on or self).create_timer(period, callback, clock=steady)

    def follow_state(self) -> None:
        def keep(message: bytes) -> None:
            self._state, self._belief = message, None

        self.create_subscription(msg.Belief, "state", keep, LATCHED, raw=True)

    @property
    def belief(self) -> Belief:
        """The newest state, decoded only when it is wanted."""
        if self._belief is None:
            self._belief = decode(deserialize_message(self._state, msg.Belief), Belief)
        return self._belief

    def wind_down(self) -> bool:
        """Stop whatever this node has set moving. Called until it says that it has."""
        return True


@contextlib.contextmanager
def needing(why: str, package: str) -> Iterator[None]:
    """For imports. A back end that is asked for and missing is an error, never a fallback."""
    try:
        yield
    except ImportError as error:
        advice = f"install {package} and source ROS, or choose the back end 'embedded'"
        raise InputError(f"{why}, but {error}: {advice}") from None


def spin(make: Callable[[], EnsueNode]) -> NoReturn:
    """Run a node until a signal. ROS stays up until the node has cancelled its goals."""
    signals: list[int] = []

    def listen(handler: Any) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, handler)

    listen(lambda received, _: signals.append(received))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor, node, status = LeanExecutor(), None, 0
    try:
        node = make()
        listen(lambda received, _: signals.append(received))  # Gazebo and MoveIt put in their own.
        executor.add_node(node)
        gc.collect()
        gc.freeze()  # Or each full collection would stall the node, to go through the libraries.
        while not signals:
            executor.spin_once(0.2)
    except (InputError, ParameterException) as error:
        print(error, file=sys.stderr)
        status = REFUSED
    except Exception:
        traceback.print_exc()
        status = 1 if node else REFUSED
    listen(signal.SIG_IGN)
    limit = time.monotonic() + _SHUTDOWN_TIME
    while node and not node.wind_down() and time.monotonic() < limit:
        executor.spin_once(0.02)
    executor.shutdown()
    if node:
        node.destroy_node()
    rclpy.shutdown()
    if {"moveit", "nav2_simple_commander"} & set(sys.modules):
        os._exit(status)  # One crashes as it is torn down, and the other's thread cannot be joined.
    sys.exit(status)
