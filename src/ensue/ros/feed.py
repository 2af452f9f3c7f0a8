"""One camera's streams, put together into frames."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray

from ensue.model.files import InputError
from ensue.perception.frames import Frame, Picture
from ensue.ros.node import NEWEST, EnsueNode
from ensue.ros.plain import DEPTHS, colours_of, intrinsics_of, pixels_of, seconds, to_view
from ensue.ros.rgbd import sightings_of
from ensue.ros.transforms import Transforms
from ensue.state import geometry
from ensue.state.belief import Body
from ensue.state.geometry import Pose, View

_SHUTTER = 0.04
_STEADY = (0.002, 0.003)
"""A frame is used if its camera moved less than this distance and angle in the time before it."""
_APART = 0.25
"""The most seconds between a depth image and the colour image that goes with it."""
_KEPT, _KEPT_FOR_DETECTOR = 8, 64
"""Images of each stream. A detector may answer 2 s after its image, at 30 images a second."""
_PATIENCE = 3.0
"""Seconds for which images must have come in vain before the cause is told."""
_LEAST_VALID = 0.1


def _stamp(image: Image | Detection2DArray) -> float:
    return seconds(image.header.stamp)


class Feed:
    def __init__(
        self,
        node: EnsueNode,
        name: str,
        reads: str,
        transforms: Transforms,
        body_at: Callable[[float], Body | None] | None,
        on_image: Callable[[], None],
    ) -> None:
        """``reads`` is as in an ``Offer``. With ``body_at``, frames have the posture too."""
        self._detected = reads == "detections"
        reads, kept = ("color", _KEPT_FOR_DETECTOR) if self._detected else (reads, _KEPT)
        self._name, self._camera, self._reads = name, node.robot.cameras[name], reads
        self._map, self._transforms, self._body_at = node.robot.map_frame, transforms, body_at
        self._images: dict[str, deque[Image]] = {p: deque(maxlen=kept) for p in ("depth", reads)}
        self._boxes: deque[Detection2DArray] = deque(maxlen=_KEPT)
        self._infos: dict[str, CameraInfo] = {}
        self._cause, self._since = "", 0.0
        self.waiting = False
        """Whether images are there whose transforms or posture are still to come."""

        def keep(part: str, image: Image) -> None:
            self._images[part].append(image)
            on_image()

        def keep_boxes(boxes: Detection2DArray) -> None:
            self._boxes.append(boxes)
            on_image()

        if self._detected:
            node.create_subscription(Detection2DArray, self._camera.detections, keep_boxes, NEWEST)
        for part in self._images:
            node.create_subscription(
                Image, getattr(self._camera, part), partial(keep, part), NEWEST
            )
        for part in ("info", "color_info") if reads == "color" else ("info",):
            topic = getattr(self._camera, part)
            node.create_subscription(
                CameraInfo, topic, partial(self._infos.__setitem__, part), NEWEST
            )

    @property
    def trouble(self) -> str:
        """Why its depth images have lately been of no use, or else empty."""
        lasting = self._cause and time.monotonic() > self._since + _PATIENCE
        return f"the camera {self._name} is of no use: {self._cause}" if lasting else ""

    def take(self) -> Frame | None:
        """The newest complete frame, unless its camera was moving. Older ones are dropped."""
        depths, causes, self.waiting = self._images["depth"], [], False
        for index in reversed(range(len(depths))):
            try:
                frame = self._frame(depths[index])
            except _IncompleteError as lack:
                causes.append(str(lack))
                continue
            except InputError as error:
                frame, causes = None, [str(error)]
            else:
                causes = []
            for _ in range(index + 1):
                depths.popleft()
            self._note(causes)
            return frame
        if causes:
            self._note(causes)
        return None

    def _note(self, causes: list[str]) -> None:
        if not self._cause:
            self._since = time.monotonic()
        self._cause = causes[-1] if causes else ""

    def _frame(self, depth: Image) -> Frame | None:
        camera, stamp = self._camera, _stamp(depth)
        if "info" not in self._infos:
            raise _IncompleteError(f"no camera_info has come on {camera.info}")
        boxes = self._boxes_for(stamp) if self._detected else None
        other = self._companion(_stamp(boxes) if boxes else stamp)
        pose, before = (self._pose(depth, time) for time in (stamp, stamp - _SHUTTER))
        if not all(np.less(geometry.separation(before, pose), _STEADY)):
            return None
        body = self._body_at(stamp) if self._body_at else None
        if self._body_at and not body:
            self.waiting = True
            raise _IncompleteError("no joint states have come for the time of its images")
        picture = self._picture(other, depth) if self._reads == "color" else None
        view = _in_metres(to_view(pose, self._infos["info"], depth), depth)
        labels = None if picture else pixels_of(other)
        if labels is not None and (labels.shape != view.depth.shape or labels.dtype.kind != "u"):
            raise InputError("its labels must be 16UC1, and as large as its depth images")
        frame = Frame(stamp, self._name, view, labels, picture, body)
        if not boxes:
            return frame
        self._boxes.remove(boxes)  # One answer of the detector's does not count as two.
        return replace(frame, sightings=sightings_of(boxes))

    def _boxes_for(self, stamp: float) -> Detection2DArray:
        nearest = min(self._boxes, key=lambda each: abs(_stamp(each) - stamp), default=None)
        if nearest is None or abs(_stamp(nearest) - stamp) > _APART:
            topic = self._camera.detections
            raise _IncompleteError(f"no boxes have come on {topic} stamped like a recent image")
        return nearest

    def _companion(self, stamp: float) -> Image:
        topic, others = getattr(self._camera, self._reads), self._images[self._reads]
        if not others:
            raise _IncompleteError(f"no image has come on {topic}")
        nearest = min(reversed(others), key=lambda each: abs(_stamp(each) - stamp))
        if abs(_stamp(nearest) - stamp) > (_APART if self._reads == "color" else 0.0):
            raise _IncompleteError(f"no image on {topic} has the time of a depth image")
        return nearest

    def _pose(self, image: Image, time: float) -> Pose:
        pose = self._transforms.lookup(self._map, image.header.frame_id, time)
        if pose is None:
            self.waiting = True
            frames = f"from {self._map} to {image.header.frame_id!r}"
            raise _IncompleteError(f"there is no transform {frames} at the time of its images")
        return pose

    def _picture(self, colour: Image, depth: Image) -> Picture:
        aligned = colour.header.frame_id == depth.header.frame_id
        info = self._infos.get("color_info") or (self._infos["info"] if aligned else None)
        if info is None:
            raise _IncompleteError(f"no camera_info has come on {self._camera.color_info}")
        pose = self._pose(colour, _stamp(colour))
        return Picture(_stamp(colour), pose, intrinsics_of(info, colour.width), colours_of(colour))


class _IncompleteError(Exception):
    """Something that a frame needs has not come, and may yet."""


def _in_metres(view: View, image: Image) -> View:
    """Depth in too small a unit would show every object to be gone."""
    sample = view.depth[::8, ::8]
    valid = sample[np.isfinite(sample)]
    if len(valid) > _LEAST_VALID * sample.size and not (
        DEPTHS[0] < (median := float(np.median(valid))) < DEPTHS[1]
    ):
        raise InputError(
            f"its depth in {image.encoding} reads as {median:.3g} m, which is the wrong unit: "
            "32FC1 must be in metres, and 16UC1 in millimetres"
        )
    return view
