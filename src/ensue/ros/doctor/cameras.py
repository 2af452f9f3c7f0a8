"""Whether each camera's images can be read: encodings, units, camera info and labels."""

import math
from collections.abc import Iterator

import numpy as np
from sensor_msgs.msg import CameraInfo, Image

from ensue.model.files import InputError
from ensue.model.robot_parts import Camera
from ensue.perception.frames import DEPTHS, LEAST_VALID
from ensue.ros.doctor.findings import Check, Finding
from ensue.ros.doctor.probe import Probe
from ensue.ros.doctor.timing import ENOUGH
from ensue.ros.plain import colours_of, depth_of, pixels_of

_DISTORTION = 0.01
_ASPECT = 0.01


def check(probe: Probe) -> Iterator[Finding]:
    robot = probe.robot
    for name, camera in robot.cameras.items():
        yield from _camera(probe, f"cameras.{name}", camera)
        if camera.depth in probe.latest and camera.labels in probe.latest:
            yield _labels(Check("labels", f"cameras.{name}.labels"), probe, camera)
        elif camera.depth in probe.latest and camera.color in probe.latest:
            yield _colour(Check("color", f"cameras.{name}.color"), probe, camera)
    if robot.guard.depth or robot.guard.info:
        yield from _camera(probe, "guard", robot.guard_camera)


def _camera(probe: Probe, key: str, camera: Camera) -> Iterator[Finding]:
    if depth := probe.latest.get(camera.depth):
        yield _depth(Check("depth", f"{key}.depth"), depth)
        if info := probe.latest.get(camera.info):
            yield _info(Check("info", f"{key}.info"), info, depth)


def _depth(check: Check, image: Image) -> Finding:
    try:
        depth = depth_of(image)
    except InputError as error:
        return check.fail(str(error), f"set {check.subject} to the camera's depth image")
    except ValueError:
        return check.fail("its data does not fill its width and height", "correct its driver")
    valid = depth[np.isfinite(depth)]
    if len(valid) <= LEAST_VALID * depth.size:
        message = f"only {len(valid) / depth.size:.0%} of its pixels have a depth"
        return check.warn(message, "uncover the camera, and face it at something within its range")
    median = float(np.median(valid))
    return check.judge(
        DEPTHS[0] < median < DEPTHS[1],
        f"{image.width} x {image.height} in {image.encoding}, with a median of {median:.3g} m",
        "have the driver publish 32FC1 in metres, or 16UC1 in millimetres",
    )


def _info(check: Check, info: CameraInfo, depth: Image) -> Finding:
    other = f"set {check.subject} to the camera info that goes with the depth image"
    if not (info.k[0] > 0 and info.k[4] > 0 and info.width and info.height):
        return check.fail("it is empty", "calibrate the camera, and give its driver the result")
    if not math.isclose(info.width * depth.height, info.height * depth.width, rel_tol=_ASPECT):
        sizes = f"{info.width} x {info.height}, but the depth is {depth.width} x {depth.height}"
        return check.fail(f"it is for {sizes}", other)
    if info.header.frame_id != depth.header.frame_id:
        frames = f"{info.header.frame_id!r}, but the depth is in {depth.header.frame_id!r}"
        return check.warn(f"it is for {frames}", other)
    if (worst := max(map(abs, info.d), default=0.0)) > _DISTORTION:
        message = f"it has a distortion coefficient of {worst:.2g}, which Ensue does not undo"
        return check.warn(message, "use the rectified depth image, and its camera info")
    fov = math.degrees(2 * math.atan(info.width / 2 / info.k[0]))
    return check.ok(f"{info.width} x {info.height}, {fov:.0f} degrees wide, with no distortion")


def _colour(check: Check, probe: Probe, camera: Camera) -> Finding:
    image, depth = probe.latest[camera.color], probe.latest[camera.depth]
    try:
        colours_of(image)
    except InputError as error:
        return check.fail(str(error), f"set {check.subject} to an image in rgb8 or bgr8")
    return check.judge(
        image.header.frame_id == depth.header.frame_id or bool(probe.publishers(camera.color_info)),
        f"{image.width} x {image.height} in {image.encoding}, in {image.header.frame_id!r}",
        f"that is not the depth's frame, so set {check.subject}_info to its camera info",
    )


def _labels(check: Check, probe: Probe, camera: Camera) -> Finding:
    labels, depth = probe.latest[camera.labels], probe.latest[camera.depth]
    advice = "publish 16UC1 labels with the size, the frame and the stamp of each depth image"
    try:
        pixels = pixels_of(labels)
    except (InputError, ValueError, TypeError) as error:
        return check.fail(f"they cannot be read: {error}", advice)
    if pixels.ndim != 2 or pixels.dtype.kind != "u" or pixels.itemsize < 2:
        return check.fail(f"{labels.encoding} cannot hold labels", advice)
    ours, theirs = (f"{i.width} x {i.height} in {i.header.frame_id!r}" for i in (labels, depth))
    if ours != theirs:
        return check.fail(f"they are {ours}, but the depth is {theirs}", advice)
    first, second = ({a.stamp for a in probe.arrivals[t]} for t in (camera.labels, camera.depth))
    if first & second:
        return check.ok("they have the depth's size, frame and stamps")
    if min(len(first), len(second)) < ENOUGH:
        return check.unchecked("too few images came to compare their stamps")
    return check.fail("none has the stamp of a depth image", advice)
