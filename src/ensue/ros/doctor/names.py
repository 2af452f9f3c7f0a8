"""Whether each topic, action, joint and frame that the robot file names exists on the robot."""

from collections.abc import Callable, Iterator
from typing import Any

from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import Twist, TwistStamped

from ensue.model import urdf
from ensue.ros.controllers import gripper_action
from ensue.ros.doctor.findings import Check, Finding, existing
from ensue.ros.doctor.probe import Probe

TYPE = "type"
"""The check that fails for a name that exists, but as something else."""
_FEEDBACK, _FEEDBACK_TYPE = "/_action/feedback", "_FeedbackMessage"
_GRIPPERS = {
    "control_msgs/action/GripperCommand": "gripper_command",
    "control_msgs/action/ParallelGripperCommand": "parallel_gripper_command",
}
_VELOCITIES = {"geometry_msgs/msg/Twist": "false", "geometry_msgs/msg/TwistStamped": "true"}


def check(probe: Probe) -> Iterator[Finding]:
    if not is_there(probe):
        domain = probe.node.context.get_domain_id()
        others = existing(probe.resolve(probe.robot.topics.joint_states), _topics(probe, None))
        yield Check("topic", "robot").fail(
            f"no topic of the robot file has a publisher in ROS domain {domain}; {others}",
            "start the robot's drivers, and check ROS_DOMAIN_ID and the namespace",
        )
        return
    for part in (_streams, _controllers, _velocity, _interlocks, _joints, _frames):
        yield from part(probe)


def is_there(probe: Probe) -> bool:
    return any(probe.publishers(each.topic) for each in probe.streams)


def _type_name(kind: Any) -> str:
    return "/".join([*kind.__module__.split(".")[:2], kind.__name__])


def _topics(probe: Probe, kind: str | None, ends: Callable[[str], Any] | None = None) -> list[str]:
    """Those of a type, or of any, that have a publisher or else the given endpoints."""
    return [
        name
        for name, kinds in probe.node.get_topic_names_and_types()
        if (kind is None or kind in kinds) and (ends or probe.publishers)(name)
    ]


def served_as(probe: Probe, action: str) -> set[str]:
    """An action's types. The graph lists actions that have only clients, so this asks feedback."""
    feedback = probe.publishers(action + _FEEDBACK)
    return {each.topic_type.removesuffix(_FEEDBACK_TYPE) for each in feedback}


def actions(probe: Probe) -> list[str]:
    return [n.removesuffix(_FEEDBACK) for n in _topics(probe, None) if n.endswith(_FEEDBACK)]


def _published(probe: Probe, key: str, topic: str, kind: str, needed: bool = True) -> Finding:
    name, check = probe.resolve(topic), Check("topic", key)
    found = {each.topic_type for each in probe.publishers(topic)}
    if kind in found:
        return check.ok(f"{name} is published")
    others = f"of that type {existing(name, _topics(probe, kind))}"
    if found:
        check = Check(TYPE, key)
        message = f"{name} is a {' and '.join(sorted(found))}, not a {kind}; {others}"
    else:
        message = f"nothing publishes {name}, a {kind}; {others}"
    return (check.fail if needed else check.warn)(message, f"correct {key}, or start its driver")


def _streams(probe: Probe) -> Iterator[Finding]:
    for each in probe.streams:
        yield _published(probe, each.key, each.topic, _type_name(each.kind), each.needed)


def _interlocks(probe: Probe) -> Iterator[Finding]:
    chosen = "interlocks" in probe.robot.model_fields_set
    for name, each in probe.robot.interlocks.items():
        if chosen or probe.publishers(each.topic):
            yield _published(probe, f"interlocks.{name}", each.topic, each.type)
        else:
            yield Check("topic", f"interlocks.{name}").warn(
                f"nothing publishes {probe.resolve(each.topic)}, so Ensue would not hear of a stop",
                "name the robot's own stop topics under interlocks",
            )


def _controllers(probe: Probe) -> Iterator[Finding]:
    arm, gripper = probe.robot.arm, probe.robot.gripper
    for key, action, kind in (
        ("arm.controller", arm.action, _type_name(FollowJointTrajectory)),
        ("gripper.controller", gripper.action, _type_name(gripper_action(gripper))),
    ):
        name, found = probe.resolve(action), served_as(probe, action)
        if kind in found:
            yield Check("action", key).ok(f"{name} is served")
        elif found:
            other = min(found)
            message = f"{name} is a {other}, not a {kind}"
            if kind in _GRIPPERS and other in _GRIPPERS:
                advice = f"set gripper.interface to {_GRIPPERS[other]}"
                yield Check(TYPE, "gripper.interface").fail(message, advice)
            else:
                yield Check(TYPE, key).fail(message, f"correct {key}")
        else:
            yield Check("action", key).fail(
                f"nothing serves the action {name}; {existing(name, actions(probe))}",
                f"set {key} to the controller's name, or load and activate that controller",
            )


def _velocity(probe: Probe) -> Iterator[Finding]:
    if not (base := probe.robot.base):
        return
    topic, check = probe.robot.topics.cmd_vel, Check("topic", "topics.cmd_vel")
    name, kind = probe.resolve(topic), _type_name(TwistStamped if base.stamped else Twist)
    found = {each.topic_type for each in probe.subscribers(topic)}
    if kind in found:
        yield check.ok(f"{name} has a subscriber, for {kind}")
    elif other := next((each for each in _VELOCITIES if each in found), None):
        yield Check(TYPE, "base.stamped").fail(
            f"{name} is taken as a {other}, not a {kind}",
            f"set base.stamped to {_VELOCITIES[other]}",
        )
    else:
        others = (n for each in _VELOCITIES for n in _topics(probe, each, probe.subscribers))
        yield check.fail(
            f"nothing takes velocities on {name}; {existing(name, others)}",
            "correct topics.cmd_vel, or start the base's controller",
        )


def _joints(probe: Probe) -> Iterator[Finding]:
    robot = probe.robot
    for key, names in (("urdf", robot.joints), ("gripper.joints", robot.gripper.joints[:1])):
        check, missing = Check("joint", key), [each for each in names if each not in probe.joints]
        if robot.topics.joint_states not in probe.latest:
            yield check.unchecked("no joint states have come")
        elif missing:
            yield check.fail(
                f"the joint states lack {', '.join(missing)}; {existing(missing[0], probe.joints)}",
                f"make {key} agree with the driver, prefix and all, or have it publish these",
            )
        else:
            yield check.ok(f"the joint states have {', '.join(names)}")


def _frames(probe: Probe) -> Iterator[Finding]:
    robot, parents, known = probe.robot, probe.transforms.parents, probe.transforms.frames
    if robot.root not in known:
        yield Check("frame", "urdf").fail(
            f"TF has no frame {robot.root!r}, the URDF's root; {existing(robot.root, known)}",
            "make urdf that of robot_state_publisher, or correct topics.tf and topics.tf_static",
        )
        return
    named = {f"cameras.{name}.frame": each.frame for name, each in robot.cameras.items()}
    named |= {"frames.odom": robot.frames.odom} if robot.base else {}
    # Nothing above odometry means only that the robot is not localised yet.
    if robot.frames.odom in parents if robot.base else robot.map_frame != robot.root:
        named["frames.map"] = robot.map_frame
    for key, frame in named.items():
        yield _linked(probe, key, frame, f"correct {key}, or publish that transform")
    for each in (each for each in probe.streams if each.places):
        if message := probe.latest.get(each.topic):
            advice = "publish the sensor's mount, or correct the frame that its driver states"
            yield _linked(probe, each.key, message.header.frame_id, advice)
        else:
            yield Check("frame", each.key).unchecked("no message has come, so its frame is unknown")


def _linked(probe: Probe, key: str, frame: str, advice: str) -> Finding:
    root, transforms = probe.robot.root, probe.transforms
    if transforms.joins(root, frame):
        return Check("frame", key).ok(f"TF links {frame} with {root}")
    known = transforms.frames
    if key.startswith("frames."):
        known -= {child for _, child in urdf.joint_links(probe.robot.description()).values()}
    linked = (each for each in known if transforms.joins(root, each))
    message = f"TF does not link {frame!r} with {root}; linked with it {existing(frame, linked)}"
    return Check("frame", key).fail(message, advice)
