"""Gives the fingers the resistance to twisting that rubber pads have.

Gazebo's contacts are rigid, so a flat finger touches a flat side at one point at a time, and the
load can swing about it. Two sprung studs in each finger keep touching, and stay apart.
"""

from xml.etree.ElementTree import Element

import numpy as np

from ensue.model.robot import Robot
from ensue.motion.collisions import CollisionScene
from ensue.sim.gazebo.elements import add, text
from ensue.state.geometry import Array

_RADIUS = 0.003
_ASIDE = 0.006
"""Metres from the middle of the finger, level with the TCP."""
_PROUD = 0.0004
"""Metres by which a stud stands out of the finger."""
_SHARE = 0.25
"""Of the gripper's force, which a stud bears when it is pressed flush."""
_MASS = 0.02
"""Kilograms. A lighter stud would ring faster than the physics steps."""


def add_pads(urdf: Element, robot: Robot) -> None:
    kinematics, gripper = CollisionScene(robot), robot.gripper
    stiffness = _SHARE * gripper.force / _PROUD
    for joint in urdf.findall("joint[@type='prismatic']"):
        if joint.attrib["name"] not in gripper.joints:
            continue
        finger = joint.findall("child")[0].attrib["link"]
        tcp = kinematics.between(np.array(robot.arm.stow), finger, robot.arm.tcp)
        axis = np.array(joint.findall("axis")[0].attrib["xyz"].split(), float)
        outward = axis * np.sign(gripper.wide - gripper.shut)
        # A new scene has the finger joints at zero.
        middle = tcp[:3, 3] + outward * (gripper.gap_at(0.0) / 2 + _RADIUS - _PROUD)
        for side, aside in (("front", _ASIDE), ("back", -_ASIDE)):
            centre = middle + aside * np.cross(outward, tcp[:3, 2])
            _stud(urdf, finger, f"{finger}_{side}_stud", centre, outward, stiffness)


def _stud(
    urdf: Element, finger: str, name: str, centre: Array, axis: Array, stiffness: float
) -> None:
    """The centre and the axis are in the finger's frame, and the stiffness is in N/m."""
    link = add(urdf, "link", name=name)
    inertial = add(link, "inertial")
    add(inertial, "mass", value=text(_MASS))
    add(inertial, "inertia", ixx="1e-5", iyy="1e-5", izz="1e-5", ixy="0", ixz="0", iyz="0")
    add(add(add(link, "collision"), "geometry"), "sphere", radius=text(_RADIUS))
    slide = add(urdf, "joint", name=f"{name}_joint", type="prismatic")
    add(slide, "parent", link=finger)
    add(slide, "child", link=name)
    add(slide, "origin", xyz=text(centre))
    add(slide, "axis", xyz=text(axis))
    add(slide, "limit", lower="-0.01", upper="0.01", effort="100", velocity="10")
    add(slide, "dynamics", damping="10")
    spring = {"springStiffness": stiffness, "springReference": 0}
    add(urdf, "gazebo", spring, reference=f"{name}_joint")
