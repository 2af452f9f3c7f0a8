"""MoveIt's parameters: the shipped ones, those that follow from the robot file, and the user's."""

import json
from typing import Any
from xml.etree.ElementTree import SubElement, tostring

from ensue.model import files, urdf
from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.motion.collisions import GROUP


def parameters(robot: Robot) -> dict[str, Any]:
    description, semantics = robot.description(), robot.semantics()
    for mesh in description.iter("mesh"):
        mesh.set("filename", f"file://{mesh.attrib['filename']}")
    links = urdf.joint_links(description)
    group = SubElement(semantics, "group", name=GROUP)
    SubElement(group, "chain", base_link=links[robot.joints[0]][0], tip_link=robot.arm.tcp)
    for first, second in urdf.touching(description):
        SubElement(semantics, "disable_collisions", link1=first, link2=second, reason="Adjacent")
    # Ensue times each path itself, so these limits only have to let MoveIt's timing succeed.
    limits = {"has_acceleration_limits": True, "max_acceleration": 10.0}
    moving = set(links) - set(urdf.names(description, "joint[@type='fixed']"))
    found = {
        "robot_description": tostring(description, "unicode"),
        "robot_description_semantic": tostring(semantics, "unicode"),
        "robot_description_planning": {"joint_limits": dict.fromkeys(moving, limits)},
        "planning_scene_monitor_options": {"joint_state_topic": robot.topics.joint_states},
        "moveit_simple_controller_manager": {
            "controller_names": [robot.arm.controller],
            robot.arm.controller: {
                "type": "FollowJointTrajectory",
                "action_ns": "follow_joint_trajectory",
                "joints": robot.joints,
            },
        },
    }
    for path in (files.DATA / "moveit.yaml", *robot.moveit):
        if not isinstance(given := files.parse(path, typed=True) or {}, dict):
            raise InputError(f"{path}: expected MoveIt's parameters, as keys with values")
        found = _merged(found, given)
    return json.loads(json.dumps(found))  # ROS reads no YAML aliases, which sharing would give.


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _merged(under.get(key), value) for key, value in over.items()}
