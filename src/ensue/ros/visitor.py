"""A command's own node in a live robot's graph."""

import time
from collections.abc import Callable

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace

from ensue.model.files import InputError

_GLANCE, _STEP = 0.05, 0.02
_FIRST_TICK = 5.0


class Visitor:
    """Has a ROS context of its own. Nothing happens between calls to ``spin``."""

    def __init__(self, name: str, namespace: str = "", domain: int | None = None) -> None:
        try:
            validate_namespace("/" + namespace.removeprefix("/"))
        except InvalidNamespaceException:
            raise InputError(f"--namespace: {namespace!r} is not a ROS name") from None
        self._context = rclpy.Context()
        rclpy.init(
            args=[],
            context=self._context,
            domain_id=domain,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node(name, namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def spin(self, duration: float) -> None:
        end = time.monotonic() + duration
        while time.monotonic() < end:
            # With a new timeout rclpy starts its round again, so its last callbacks would starve.
            self._executor.spin_once(_STEP)

    def wait(self, done: Callable[[], object], limit: float) -> bool:
        """Spin until something is so, for at most so many seconds."""
        end = time.monotonic() + limit
        while not done() and time.monotonic() < end:
            self.spin(_GLANCE)
        return bool(done())

    def follow_clock(self) -> Callable[[], float]:
        """Put this node on simulated time. Gives what reads it, once its first tick has come."""
        self.node.set_parameters([Parameter("use_sim_time", value=True)])
        clock = self.node.get_clock()
        self.wait(lambda: clock.now().nanoseconds, _FIRST_TICK)
        return lambda: clock.now().nanoseconds * 1e-9

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()
