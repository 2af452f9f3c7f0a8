"""Whether the robot stands as its URDF and its robot file say."""

import math
from collections.abc import Iterator

import numpy as np

from ensue.model import urdf
from ensue.motion.collisions import CollisionScene
from ensue.ros.doctor.findings import Check, Finding
from ensue.ros.doctor.probe import Probe
from ensue.state import geometry
from ensue.state.geometry import Pose

_PARKED = 0.01
"""Radians or metres."""
_OVERTRAVEL = 0.1
"""The share of their stroke by which the fingers may be past either end of it."""
_DISTANCE, _ANGLE = 0.003, math.radians(0.5)


def link_poses(probe: Probe) -> dict[str, Pose]:
    """By the URDF and the joint states, in the root's frame. Empty unless the arm is at rest."""
    if not probe.rests:
        return {}
    robot, scene = probe.robot, CollisionScene(probe.robot)
    *joints, finger = map(probe.position, probe.needed_joints)
    scene.arrange(np.eye(4), robot.gripper.gap_at(finger), ())
    return {link: scene.pose(joints, link) for link in urdf.names(robot.description(), "link")}


def check(probe: Probe, links: dict[str, Pose]) -> Iterator[Finding]:
    yield from _parked(probe)
    yield from _ranges(probe)
    yield from _mounts(probe)
    yield _agreement(probe, links)


def _parked(probe: Probe) -> Iterator[Finding]:
    robot, description = probe.robot, probe.robot.description()
    for name, stated in robot.parked.items():
        check, position = Check("posture", f"parked.{name}"), probe.position(name)
        if math.isnan(position):
            yield check.unchecked("it is not in the joint states", "see that it stands as stated")
        else:
            message = f"it is at {position:.3f}, and stated at {stated:g}"
            advice = f"move it there, or set parked.{name} to {position:.3f}"
            yield check.judge(abs(position - stated) <= _PARKED, message, advice)
    wheels = urdf.names(description, "joint[@type='continuous']")
    for name, (_, child) in urdf.joint_links(description).items():
        told = name in (*robot.joints, *robot.parked, *wheels) or child in robot.hand_links
        if not told and abs(position := probe.position(name)) > _PARKED:
            message = f"it is at {position:.3f}, but Ensue takes it to be at 0"
            yield Check("posture", f"parked.{name}").fail(message, f"add it, as {position:.3f}")


def _ranges(probe: Probe) -> Iterator[Finding]:
    robot, gripper = probe.robot, probe.robot.gripper
    limits = zip(robot.joints, robot.limits("lower"), robot.limits("upper"), strict=True)
    for name, low, high in limits:
        if (position := probe.position(name)) < low - _PARKED or position > high + _PARKED:
            yield Check("posture", "urdf").fail(
                f"{name} is at {position:.3f}, outside its limits of {low:g} to {high:g}",
                "jog it back, or correct its limits",
            )
    if not math.isnan(position := probe.position(gripper.joints[0])):
        yield Check("posture", "gripper").judge(
            -_OVERTRAVEL <= gripper.gap_at(position) / gripper.gap <= 1 + _OVERTRAVEL,
            f"{gripper.joints[0]} is at {position:.3f}, of {gripper.shut:g} to {gripper.wide:g}",
            "set gripper.shut and gripper.wide to its positions when shut and when wide open",
        )


def _mounts(probe: Probe) -> Iterator[Finding]:
    robot = probe.robot
    moved = urdf.links_beyond(robot.description(), robot.joints[0])
    for name, camera in robot.cameras.items():
        line = probe.transforms.ancestry(camera.frame)
        if robot.root in line and (on_arm := any(each in moved for each in line)) != camera.on_arm:
            key = f"cameras.{name}.on_arm"
            message = f"by TF, the arm {'moves' if on_arm else 'does not move'} {camera.frame}"
            yield Check("kinematics", key).fail(message, f"set {key} to {str(on_arm).lower()}")


def _agreement(probe: Probe, links: dict[str, Pose]) -> Finding:
    """The arm is placed by the URDF and images by TF, so a grasp is off by what they differ."""
    robot, description, check = probe.robot, probe.robot.description(), Check("kinematics", "urdf")
    if not links:
        return check.unchecked("the arm moves, or its joints are unknown", "let it rest")
    chains = {link: urdf.chain(description, link) for link in links}
    errors = {
        link: geometry.separation(links[link], found)
        for link in sorted(links, key=lambda link: len(chains[link]))
        if {*chains[link]} <= {*robot.joints, *robot.parked}
        and (found := probe.transforms.lookup(robot.root, link)) is not None
    }
    if not any(chains[link] for link in errors):
        return check.unchecked("TF has none of the arm's links", "start robot_state_publisher")
    off = [link for link, (d, angle) in errors.items() if d > _DISTANCE or angle > _ANGLE]
    if not off:
        return check.ok(f"TF agrees with it on {len(errors)} links")
    # A sensor's own calibration may well be in TF alone.
    solid = (robot.arm.tcp, *urdf.names(description, "link[collision]"))
    link = next((each for each in off if each in solid), off[0])
    distance, angle = errors[link]
    return (check.fail if link in solid else check.warn)(
        f"TF has {link} {1000 * distance:.0f} mm and {math.degrees(angle):.1f} degrees from it",
        "give urdf and xacro the files and the calibration that robot_state_publisher has",
    )
