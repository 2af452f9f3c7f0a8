"""Each camera's mount, judged by two things whose places are known: a table and the hand."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ensue.model.files import InputError
from ensue.model.robot_parts import Camera
from ensue.model.site import Site
from ensue.ros.doctor import hand, table
from ensue.ros.doctor.findings import Check, Finding
from ensue.ros.doctor.probe import Probe
from ensue.ros.plain import to_view
from ensue.state import geometry
from ensue.state.geometry import Box, Pose, View

_HEIGHT, _TILT = 0.01, math.radians(1)
_SHIFT = 0.01
_FITTING = 0.6
_FLOOR = {"the floor": Box(geometry.pose(z=-0.5), (1e4, 1e4, 1.0))}


def check(probe: Probe, site: Site, links: dict[str, Pose]) -> Iterator[Finding]:
    model = hand.Model(probe.robot, links) if links else None
    for name, camera in probe.robot.cameras.items():
        checks = Check("table", f"cameras.{name}"), Check("hand", f"cameras.{name}")
        if model and (view := _view(probe, camera)):
            mend = f"calibrate the mount of {probe.latest[camera.depth].header.frame_id}"
            yield _table(checks[0], probe, site, view, mend)
            yield _hand(checks[1], camera, model.find(view), mend)
        else:
            cause = "it needs the arm at rest, and depth that can be read and placed"
            yield from (each.unchecked(cause, "mend what else is wrong") for each in checks)


def _view(probe: Probe, camera: Camera) -> View | None:
    """The latest depth, in the root's frame."""
    depth, info = probe.latest.get(camera.depth), probe.latest.get(camera.info)
    mount = probe.transforms.lookup(probe.robot.root, depth.header.frame_id) if depth else None
    try:
        return to_view(mount, info, depth) if info and mount is not None else None
    except (InputError, ValueError):
        return None


def _table(check: Check, probe: Probe, site: Site, view: View, mend: str) -> Finding:
    """A base that is not localised is taken to stand at the site's start."""
    base = probe.transforms.lookup(probe.robot.map_frame, probe.robot.root)
    view = replace(view, pose=(site.start_pose if base is None else base) @ view.pose)
    plane = table.measure(view, {f"furniture.{n}": each.box for n, each in site.furniture.items()})
    if not plane and probe.robot.base:
        plane = table.measure(view, _FLOOR)
    if not plane:
        return check.unchecked(
            f"it sees no furniture's top within {100 * table.REACH:g} cm of its stated height",
            f"face it at a clear table of the site file; if it does face one, {mend}",
        )
    level = plane.tilt <= _TILT
    return check.judge(
        level and abs(plane.height) <= _HEIGHT,
        f"it sees {plane.surface} {1000 * plane.height:+z.0f} mm from its height, "
        f"and tilted by {math.degrees(plane.tilt):.1f} degrees",
        f"{mend}, or else measure {plane.surface} again for the site file" if level else mend,
    )


def _hand(check: Check, camera: Camera, sighting: hand.Sighting | None, mend: str) -> Finding:
    if not sighting:
        if camera.on_arm:
            advice = "open the gripper, in case that brings the fingers within its range"
        else:
            advice = "jog the hand before it, or run: ensue tool look REGION attempt=1 speed=0.2"
        return check.unchecked("it does not see the hand", advice)
    if sighting.fitting < _FITTING:
        return check.warn(
            f"it sees no hand like the URDF's within {100 * hand.REACH:.0f} cm of its place",
            f"empty the gripper and clear the view; if this stays, {mend} or correct the URDF",
        )
    x, y, z = 1000 * sighting.shift
    error = float(np.linalg.norm(sighting.shift))
    return check.judge(
        error <= _SHIFT,
        f"it sees the hand {1000 * error:.0f} mm from its place: "
        f"({x:+z.0f}, {y:+z.0f}, {z:+z.0f}) mm in the root's frame",
        mend,
    )
