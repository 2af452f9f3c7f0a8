"""Records topics of a live graph as rosbag2s, where there may be no ``ros2 bag``."""

import contextlib
import struct
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from ensue.learning.soundness import slot_of
from ensue.ros.bag_writer import BagWriter, define


@dataclass(frozen=True)
class Stream:
    topic: str
    """Without a leading slash, it lies in the node's namespace."""
    type: type
    qos: QoSProfile
    rate: float | None = None
    """For a message that begins with a header: at most so many a second, by their stamps. Streams
    with the same rate keep the same moments, so that a camera's images stay together."""

    @property
    def kind(self) -> str:
        return f"{self.type.__module__.partition('.')[0]}/msg/{self.type.__name__}"

    @property
    def latched(self) -> bool:
        return self.qos.durability == DurabilityPolicy.TRANSIENT_LOCAL


def _stamp(data: bytes) -> float:
    """A header's, read without decoding the message. CDR's second byte gives the byte order."""
    seconds, nanoseconds = struct.unpack_from("<iI" if data[1] & 1 else ">iI", data, 4)
    return seconds + nanoseconds * 1e-9


class Recorder:
    """Listens for as long as its node spins, and only ever subscribes.

    Messages are filed under the time of the node's clock. What was latched before a recording
    begins is written at its start.
    """

    def __init__(self, node: Node, streams: Iterable[Stream]) -> None:
        self.heard: set[str] = set()
        """The topics, as they were given, on which anything has come so far."""
        self._node, self._bags = node, list[BagWriter]()
        self._streams = {node.resolve_topic_name(each.topic): each for each in streams}
        self._latched: dict[str, deque[bytes]] = {}
        self._slots: dict[str, int] = {}
        for topic, each in self._streams.items():
            define(each.kind)
            if each.latched:
                self._latched[topic] = deque(maxlen=each.qos.depth)
            node.create_subscription(
                each.type, topic, partial(self._hear, topic), each.qos, raw=True
            )

    @contextlib.contextmanager
    def into(self, path: Path, notes: Mapping[str, str] | None = None) -> Iterator[None]:
        """Record one bag, in a new folder. It is whole however the block is left."""
        with contextlib.closing(BagWriter(path, notes or {})) as bag:
            self._bags.append(bag)
            try:
                for topic, messages in self._latched.items():
                    for data in messages:
                        self._write(topic, data)
                yield
            finally:
                self._bags.remove(bag)

    def _hear(self, topic: str, data: bytes) -> None:
        stream = self._streams[topic]
        self.heard.add(stream.topic)
        if stream.latched:
            self._latched[topic].append(data)
        if stream.rate:
            slot = slot_of(_stamp(data), stream.rate)
            if slot == self._slots.get(topic):
                return
            self._slots[topic] = slot
        self._write(topic, data)

    def _write(self, topic: str, data: bytes) -> None:
        stream, now = self._streams[topic], self._node.get_clock().now().nanoseconds
        for bag in self._bags:
            bag.write(topic, stream.kind, now, data, stream.latched)
