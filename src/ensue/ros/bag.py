"""Frames from a rosbag2. No ROS is needed."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from posixpath import commonpath
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from ensue.model.files import InputError, unknown
from ensue.perception.frames import Frame
from ensue.ros.plain import Message, seconds
from ensue.ros.rgbd import Messages, frame_of
from ensue.ros.transform_buffer import TransformBuffer

_IMAGES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO, _TF = "sensor_msgs/msg/CameraInfo", "tf2_msgs/msg/TFMessage"
_DETECTIONS = "vision_msgs/msg/Detection2DArray"
_DEPTH = ("16UC1", "32FC1", "mono16")
_SECOND = 10**9
_APART = 0.1
"""Seconds between images that are still taken to show the same scene."""


class Bag:
    def __init__(self, reader: AnyReader) -> None:
        self._reader = reader
        self.types = {name: each.msgtype for name, each in reader.topics.items() if each.msgcount}
        self.span = reader.start_time, reader.end_time
        """In nanoseconds."""

    @property
    def notes(self) -> dict[str, str]:
        """The ``custom_data`` of its metadata."""
        (reader,) = self._reader.readers
        return (isinstance(reader, Reader) and reader.storage.metadata.custom) or {}

    def topics(self, *types: str) -> list[str]:
        return [name for name, kind in self.types.items() if kind in types]

    def read(self, topic: str, start: int | None = None, stop: int | None = None) -> Iterator[Any]:
        """Each message with the time at which it was recorded, in nanoseconds."""
        connections = self._reader.topics[topic].connections
        for connection, time, data in self._reader.messages(connections, start, stop):
            yield time, self._reader.deserialize(data, connection.msgtype)

    def together(self, topics: Iterable[str]) -> Iterator[tuple[str, Message]]:
        """Several topics' messages, in the order of recording, each with its topic."""
        wanted = set(topics)
        connections = [each for each in self._reader.connections if each.topic in wanted]
        for each, _, data in self._reader.messages(connections):
            yield each.topic, self._reader.deserialize(data, each.msgtype)

    def first(self, topic: str) -> Message:
        return next(self.read(topic))[1]

    def nearest(self, topic: str, time: int, image: Message) -> Message | None:
        """The message whose stamp is nearest to an image's, of those recorded about then."""
        stamp = seconds(image.header.stamp)
        near = (each for _, each in self.read(topic, time - _SECOND, time + 2 * _SECOND))
        best = min(near, key=lambda each: abs(seconds(each.header.stamp) - stamp), default=None)
        return best if best and abs(seconds(best.header.stamp) - stamp) <= _APART else None

    def is_depth(self, topic: str) -> bool:
        image = self.first(topic)
        return (getattr(image, "encoding", "") or image.format).startswith(_DEPTH)

    def info(self, image: str) -> Message | None:
        """That in the image's frame, or else the one beside its topic."""
        frame, folder = self.first(image).header.frame_id, image.rpartition("/image")[0]
        infos = {each: self.first(each) for each in self.topics(_INFO)}
        own = [name for name, each in infos.items() if each.header.frame_id == frame]
        beside = [name for name in infos if name == f"{folder}/camera_info"]
        return infos[_closest(beside or own, image)[0]] if beside or own else None

    def transforms(self) -> TransformBuffer:
        """A camera's two lenses are fixed to each other, so the first second will do."""
        buffer = TransformBuffer()
        for topic in self.topics(_TF):
            static = topic.endswith("_static")
            stop = None if static else next(self.read(topic))[0] + _SECOND
            for _, message in self.read(topic, stop=stop):
                (buffer.keep_static if static else buffer.keep)(message)
        return buffer


def _closest(topics: list[str], to: str) -> list[str]:
    """Those whose names begin most like another's."""
    shared = {each: len(commonpath([f"/{each}", f"/{to}"]).rstrip("/")) for each in topics}
    return [each for each in topics if shared[each] == max(shared.values())]


def _choose(option: str, given: str | None, usable: list[str], likely: list[str]) -> str:
    if given is not None:
        topic = given if given in usable else "/" + given.removeprefix("/")
        if topic not in usable:
            raise InputError(f"--{option}: {unknown('topic', topic, usable)}")
        return topic
    if len(likely) == 1:
        return likely[0]
    if likely:
        raise InputError(f"choose one of {', '.join(likely)} with --{option}")
    raise InputError(f"it has no {option} topic" + f" among {', '.join(usable)}" * bool(usable))


def _frames(bag: Bag, count: int, **given: str | None) -> Iterator[Frame]:
    images = bag.topics(*_IMAGES)
    depths = [each for each in images if bag.is_depth(each)]
    named = [each for each in images if "depth" in each]  # Its encoding will then be refused.
    likely = [each for each in depths if each in named] or depths or named
    depth = _choose("depth", given["depth"], images, likely)
    others = [each for each in images if each not in (depth, *depths)]
    coloured = [each for each in others if "colo" in each or "rgb" in each] or others
    colour = _choose("color", given["color"], images, _closest(coloured, depth))
    detector, boxes = None, bag.topics(_DETECTIONS)
    if "detections" in given:
        detector = _choose("detections", given["detections"], boxes, _closest(boxes, colour))
    if not (info := bag.info(depth)):
        raise InputError(f"it has no camera_info for {depth}: record that topic too")
    colour_info, transforms = bag.info(colour), bag.transforms()
    last, span = None, bag.span
    for index in range(count):
        wanted = span[0] + (span[1] - span[0]) * index // count
        for time, image in bag.read(depth, wanted if last is None else max(wanted, last + 1)):
            picture = bag.nearest(colour, time, image)
            found = bag.nearest(detector, time, image) if detector else None
            if picture and (found or not detector):
                last = time
                yield frame_of(
                    depth, Messages(image, info, picture, colour_info, found), transforms
                )
                break
            if time > wanted + 3 * _SECOND + (span[1] - span[0]) // count // 10:
                break
    if last is None:
        partners = " and ".join(filter(None, (colour, detector)))
        raise InputError(f"no image of {depth} has {partners} stamped within {_APART:g} s of it")


@contextlib.contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """Whatever goes wrong in reading it is an ``InputError`` that begins with its path."""
    bag = path.parent if path.name == "metadata.yaml" else path
    if not bag.exists():
        raise InputError(f"{path}: no such bag")
    try:
        with AnyReader([bag], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
            yield Bag(reader)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # Each storage format and compression has errors of its own.
        raise InputError(
            f"{path}: not a whole rosbag2 ({str(error) or type(error).__name__}). If the recording "
            "was cut off, try `ros2 bag reindex`, or `mcap recover` on its file"
        ) from None


def read_bag(path: Path, count: int, **topics: str | None) -> list[Frame]:
    """Up to so many frames, evenly spread. ``topics`` has ``depth``, ``color``, and ``detections``
    if those are wanted: each a topic, or None to take the only one that suits.
    """
    with open_bag(path) as bag:
        return list(_frames(bag, count, **topics))
