"""Reads standard messages by their fields alone, so that those from a bag need no ROS."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ensue.model.files import InputError
from ensue.state.geometry import Pose, View

Message = Any
"""From rclpy or from rosbags."""
PIXELS = {
    "32FC1": ("f4", 1),
    "16UC1": ("u2", 1),
    "mono16": ("u2", 1),
    "rgb8": ("u1", 3),
    "bgr8": ("u1", 3),
    "rgba8": ("u1", 4),
    "bgra8": ("u1", 4),
}
"""The encodings that are read directly. The rest are left to cv_bridge."""


def seconds(time: Message) -> float:
    return round(time.sec + time.nanosec * 1e-9, 6)


def stamp_of(message: Message) -> float:
    return seconds(message.header.stamp)


def to_matrix(position: Message, rotation: Message) -> Pose:
    """Written out, since scipy takes ten times as long, for each link of each lookup in TF."""
    x, y, z, w = rotation.x, rotation.y, rotation.z, rotation.w
    if not (squared := x * x + y * y + z * z + w * w) > 0:
        raise ValueError(f"the quaternion ({x}, {y}, {z}, {w}) is no rotation")
    s = 2 / squared
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), position.x],
            [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), position.y],
            [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), position.z],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def image_fields(pixels: NDArray[Any], encoding: str) -> tuple[dict[str, Any], bytes]:
    """Those of an ``Image``, and its data."""
    height, width = pixels.shape[:2]
    data = pixels.astype(f"<{PIXELS[encoding][0]}", copy=False).tobytes()
    fields = {"height": height, "width": width, "encoding": encoding, "step": len(data) // height}
    return fields, data


def lens_fields(intrinsics: Sequence[float], width: int, height: int) -> dict[str, Any]:
    """Those of the ``CameraInfo`` of a lens with no distortion."""
    fx, fy, cx, cy = intrinsics
    return {
        "width": width,
        "height": height,
        "distortion_model": "plumb_bob",
        "d": np.zeros(5),
        "k": np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1]),
        "r": np.eye(3).ravel(),
        "p": np.array([fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0]),
    }


def _bridged(image: Message, encoding: str) -> NDArray[Any]:
    try:
        from cv_bridge import CvBridge, CvBridgeError
    except ImportError as error:
        message = (
            f"images in {image.encoding!r} need cv_bridge ({error}); {', '.join(PIXELS)} do not"
        )
        raise InputError(message) from None
    try:
        return CvBridge().imgmsg_to_cv2(image, encoding)
    except CvBridgeError as error:
        raise InputError(f"cv_bridge cannot read images in {image.encoding!r}: {error}") from None


def pixels_of(image: Message) -> NDArray[Any]:
    if image.encoding not in PIXELS:
        return _bridged(image, "passthrough")
    code, channels = PIXELS[image.encoding]
    least = max(1, image.height * image.width * channels * int(code[1]))
    if len(image.data) < least or len(image.data) % (image.height * int(code[1]) or 1):
        size = f"{image.width} x {image.height} in {image.encoding}"
        raise InputError(f"an image of {size} cannot have {len(image.data)} bytes")
    rows = np.frombuffer(image.data, (">" if image.is_bigendian else "<") + code)
    pixels = rows.reshape(image.height, -1)[:, : image.width * channels]
    return pixels.reshape(image.height, image.width, channels) if channels > 1 else pixels


def colours_of(image: Message) -> NDArray[np.uint8]:
    """Red, green and blue, from any encoding of a colour camera."""
    if image.encoding not in ("rgb8", "bgr8", "rgba8", "bgra8"):
        return _bridged(image, "rgb8")
    return pixels_of(image)[..., :3][..., :: 1 if image.encoding[0] == "r" else -1]


def depth_of(image: Message, stride: int = 1) -> NDArray[np.float32]:
    """Metres, and NaN where invalid, from either depth encoding of REP 118."""
    if image.encoding not in ("32FC1", "16UC1", "mono16"):
        raise InputError(
            f"depth must be 32FC1 in metres or 16UC1 in millimetres, not {image.encoding!r}"
        )
    depth = pixels_of(image)[::stride, ::stride].astype(np.float32)
    if image.encoding != "32FC1":
        depth /= 1000
    depth[~np.isfinite(depth) | (depth <= 0)] = np.nan
    return depth


def intrinsics_of(info: Message, width: float) -> tuple[float, float, float, float]:
    """For a rectified image of that width, which need not be the calibration's."""
    if not (info.k[0] > 0 and info.k[4] > 0 and info.width):
        raise InputError(f"the camera info of {info.header.frame_id} is empty: calibrate it")
    matrix = info.p.reshape(3, 4)[:, :3].ravel() if info.p[0] > 0 else info.k
    fx, _, cx, _, fy, cy, *_ = (matrix * width / info.width).tolist()
    return fx, fy, cx, cy


def to_view(pose: Pose, info: Message, depth: Message, width: int = 0) -> View:
    """With pixels dropped until it is no wider than a width, if one is given."""
    stride = math.ceil(depth.width / width) if width else 1
    return View(pose, intrinsics_of(info, depth.width / stride), depth_of(depth, stride))
