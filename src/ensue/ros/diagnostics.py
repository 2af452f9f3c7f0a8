"""A node's health on ``/diagnostics``, for rqt_robot_monitor, Foxglove and an aggregator."""

import os
import time
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

TOPIC = "/diagnostics"
PERIOD = 1.0


class Level(IntEnum):
    """The same numbers as in ``DiagnosticStatus``."""

    OK = 0
    WARN = 1
    ERROR = 2
    STALE = 3


@dataclass(frozen=True)
class Health:
    message: str = "up"
    level: Level = Level.OK
    values: dict[str, object] = field(default_factory=dict)


def status_name(namespace: str, node: str) -> str:
    """The common start lets one line of an aggregator's configuration gather them all."""
    return f"ensue: {namespace.rstrip('/')}/{node}"


def health_of(status: DiagnosticStatus) -> Health:
    values = {each.key: each.value for each in status.values}
    return Health(status.message, Level(min(ord(status.level), Level.STALE)), values)


class Diagnostics:
    """Its owner calls ``publish`` once a period."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, TOPIC, 1)
        self._last = time.process_time(), time.monotonic()

    def publish(self, health: Health) -> None:
        node, (cpu, then) = self._node, self._last
        self._last = time.process_time(), time.monotonic()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        values = health.values | {
            "cpu_percent": round(100 * (self._last[0] - cpu) / (self._last[1] - then)),
            "memory_mb": round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6),
        }
        status = DiagnosticStatus(
            level=bytes([health.level]),
            name=status_name(node.get_namespace(), node.get_name()),
            message=health.message,
            hardware_id=os.uname().nodename,
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = node.get_clock().now().to_msg()
        self._publisher.publish(array)
