"""Writes a rosbag2 in MCAP, with each message's definition in it. No ROS is needed."""

import functools
import os
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rosbags import interfaces
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer, WriterError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from ensue.model.files import InputError, accessing

_LISTS = interfaces.Nodetype.ARRAY, interfaces.Nodetype.SEQUENCE
_BACKLOG = 256
"""Messages that may wait for the disk before the caller has to."""


@functools.cache
def types() -> Typestore:
    """Jazzy's standard messages, and those that ``define`` has added."""
    return get_typestore(Stores.ROS2_JAZZY)


def define(kind: str) -> None:
    """Learn a type such as ``ensue_ros/msg/Event``, and those in it, from their installed files."""
    if kind in types().fielddefs:
        return
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    paths = (Path(each, "share", f"{kind}.msg") for each in prefixes)
    if not (path := next(filter(Path.is_file, paths), None)):
        raise InputError(f"{kind} cannot be recorded: no sourced workspace has its .msg file")
    found = get_types_from_msg(path.read_text(encoding="utf-8"), kind)
    for _, field in found[kind][1]:
        element: Any = field[1][0] if field[0] in _LISTS else field
        if element[0] == interfaces.Nodetype.NAME:
            define(element[1])
    types().register(found)


def _offer(latched: bool) -> interfaces.Qos:
    """How a player is to publish a topic. Reliable delivery suits every subscriber."""
    durability, never = interfaces.QosDurability, interfaces.QosTime(0, 0)
    return interfaces.Qos(
        interfaces.QosHistory.KEEP_LAST,
        100 if latched else 10,
        interfaces.QosReliability.RELIABLE,
        durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
        never,
        never,
        interfaces.QosLiveliness.AUTOMATIC,
        never,
        False,
    )


class BagWriter:
    """Makes a new folder, and never touches one that exists.

    A thread of its own compresses and writes, so Ctrl-C cannot fall in the middle of a record:
    whatever was raised, ``close`` leaves a whole bag.
    """

    def __init__(self, path: Path, notes: Mapping[str, str]) -> None:
        """The notes become the ``custom_data`` of its metadata."""
        self.path = path
        self._connections: dict[str, interfaces.Connection] = {}
        self._pending: deque[Future[None]] = deque()
        try:
            self._writer = Writer(path, version=9, storage_plugin=StoragePlugin.MCAP)
            self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            self._writer.open()
        except WriterError:
            raise InputError(f"{path}: it exists already, and is never overwritten") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        for key, value in notes.items():
            self._writer.set_custom_data(key, value)
        self._thread = ThreadPoolExecutor(1, "bag")

    def write(self, topic: str, kind: str, time: int, data: bytes, latched: bool = False) -> None:
        """One message in CDR, as received at a time in nanoseconds."""
        self._pending.append(self._thread.submit(self._write, topic, kind, time, data, latched))
        self._settle(_BACKLOG)

    def _write(self, topic: str, kind: str, time: int, data: bytes, latched: bool) -> None:
        if topic not in self._connections:
            define(kind)
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=types(), offered_qos_profiles=[_offer(latched)]
            )
        self._writer.write(self._connections[topic], time, data)

    def _settle(self, most: int) -> None:
        with accessing(self.path):
            while self._pending and (len(self._pending) > most or self._pending[0].done()):
                self._pending.popleft().result()

    def close(self) -> None:
        self._pending.append(self._thread.submit(self._writer.close))
        self._thread.shutdown()
        self._settle(0)
