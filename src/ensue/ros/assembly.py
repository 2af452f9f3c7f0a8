"""One camera's messages, live or from a bag, put together into frames. No ROS is needed."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.perception.frames import SHUTTER, Frame, Picture, checked_depth, is_steady
from ensue.ros.plain import Message, intrinsics_of, pixels_of, stamp_of
from ensue.ros.rgbd import decode_colours, decode_depth, sightings_of
from ensue.ros.transform_buffer import TransformBuffer
from ensue.state.belief import Body
from ensue.state.geometry import Pose, View

_APART = 0.25
"""The most seconds between a depth image and the colour image that goes with it."""
_KEPT, _KEPT_FOR_DETECTOR = 8, 64
"""Images of each stream. A detector may answer 2 s after its image, at 30 images a second."""


class IncompleteError(Exception):
    """Something that a frame needs has not come, and may yet."""


class UnplacedError(IncompleteError):
    """That is a transform, or the posture."""


def parts_read(reads: str) -> tuple[str, ...]:
    """The topics of a camera that a segmenter uses, by their keys in the robot file."""
    if reads == "labels":
        return "depth", "info", "labels"
    return "depth", "info", "color", "color_info", *(["detections"] * (reads == "detections"))


class Assembly:
    def __init__(
        self,
        robot: Robot,
        name: str,
        reads: str,
        transforms: TransformBuffer,
        body_at: Callable[[float], Body | None] | None,
    ) -> None:
        """``reads`` is as in an ``Offer``. With ``body_at``, frames have the posture too."""
        self._detected = reads == "detections"
        reads, kept = ("color", _KEPT_FOR_DETECTOR) if self._detected else (reads, _KEPT)
        self._name, self._camera, self._reads = name, robot.cameras[name], reads
        self._map, self._transforms, self._body_at = robot.map_frame, transforms, body_at
        self.kept: dict[str, deque[Message]] = {p: deque(maxlen=kept) for p in ("depth", reads)}
        """The newest messages, by their keys in the robot file. The owner adds to them."""
        self.kept |= {"detections": deque(maxlen=_KEPT)}
        self.kept |= {part: deque(maxlen=1) for part in ("info", "color_info")}

    def frame(self, depth: Message) -> Frame | None:
        """That of a depth image; None if its camera was moving."""
        stamp = stamp_of(depth)
        if not self.kept["info"]:
            raise IncompleteError(f"no camera_info has come on {self._camera.info}")
        boxes = self._boxes_for(stamp) if self._detected else None
        other = self._companion(stamp_of(boxes) if boxes else stamp)
        pose, before = (self._pose(depth, time) for time in (stamp, stamp - SHUTTER))
        if not is_steady(before, pose):
            return None
        body = self._body_at(stamp) if self._body_at else None
        if self._body_at and not body:
            raise UnplacedError("no joint states have come for the time of its images")
        picture = self._picture(other, depth) if self._reads == "color" else None
        metres = checked_depth(decode_depth(depth), getattr(depth, "encoding", "PNG"))
        view = View(pose, intrinsics_of(self.kept["info"][-1], metres.shape[1]), metres)
        labels = None if picture else pixels_of(other)
        if labels is not None and (labels.shape != view.depth.shape or labels.dtype.kind != "u"):
            raise InputError("its labels must be 16UC1, and as large as its depth images")
        frame = Frame(stamp, self._name, view, labels, picture, body)
        if not boxes:
            return frame
        self.kept["detections"].remove(boxes)  # One answer of the detector's does not count twice.
        return replace(frame, sightings=sightings_of(boxes))

    def _nearest(self, part: str, stamp: float, within: float) -> Message | None:
        nearest = min(
            reversed(self.kept[part]), key=lambda each: abs(stamp_of(each) - stamp), default=None
        )
        return nearest if nearest and abs(stamp_of(nearest) - stamp) <= within else None

    def _boxes_for(self, stamp: float) -> Message:
        if not (boxes := self._nearest("detections", stamp, _APART)):
            topic = self._camera.detections
            raise IncompleteError(f"no boxes have come on {topic} stamped like a recent image")
        return boxes

    def _companion(self, stamp: float) -> Message:
        topic = getattr(self._camera, self._reads)
        if not self.kept[self._reads]:
            raise IncompleteError(f"no image has come on {topic}")
        if not (image := self._nearest(self._reads, stamp, _APART * (self._reads == "color"))):
            raise IncompleteError(f"no image on {topic} has the time of a depth image")
        return image

    def _pose(self, image: Message, time: float) -> Pose:
        pose = self._transforms.lookup(self._map, image.header.frame_id, time)
        if pose is None:
            frames = f"from {self._map} to {image.header.frame_id!r}"
            raise UnplacedError(f"there is no transform {frames} at the time of its images")
        return pose

    def _picture(self, colour: Message, depth: Message) -> Picture:
        aligned = colour.header.frame_id == depth.header.frame_id
        if not (infos := self.kept["color_info"] or (aligned and self.kept["info"])):
            raise IncompleteError(f"no camera_info has come on {self._camera.color_info}")
        pose, colours = self._pose(colour, stamp_of(colour)), decode_colours(colour)
        return Picture(stamp_of(colour), pose, intrinsics_of(infos[-1], colours.shape[1]), colours)
