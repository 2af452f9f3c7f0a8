"""Who localises the base, and whether Nav2 is ready to drive it."""

from collections.abc import Iterator

from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rclpy.task import Future

from ensue.ros import graph
from ensue.ros.doctor import names
from ensue.ros.doctor.findings import Check, Finding, existing
from ensue.ros.doctor.probe import Probe

_LOCALISERS = ("amcl", "slam", "cartographer", "rtabmap")
"""Parts of node names. A transform does not say who sent it, so rivals are known by these."""
_MAP = Check("navigation", "frames.map")


def localised(probe: Probe) -> Iterator[Finding]:
    """For Nav2, which leaves localising to another node."""
    robot = probe.robot
    if probe.transforms.joins(robot.frames.odom, robot.root):
        link = f"{robot.map_frame} to {robot.frames.odom}"
        if probe.transforms.joins(robot.map_frame, robot.root):
            yield _MAP.ok(f"the robot is localised, by {link}")
        else:
            advice = "give AMCL an initial pose, or start slam_toolbox"
            yield _MAP.fail(f"the robot is not localised yet: TF lacks {link}", advice)


def unrivalled(probe: Probe) -> Finding:
    """For the embedded navigator, which publishes the odometry frame's parent itself."""
    odom, senders = probe.robot.frames.odom, probe.publishers(probe.robot.topics.tf)
    others = {each.node_name for each in senders if not probe.is_ours(each, "navigation")}
    if any(probe.is_ours(each, "navigation") for each in senders):
        others = {name for name in others if any(part in name for part in _LOCALISERS)}
    if odom in probe.transforms.parents and others:
        return _MAP.fail(
            f"Ensue publishes {probe.transforms.parents[odom]} to {odom} itself, "
            f"but so does one of: {', '.join(sorted(others))}",
            "stop that node, or choose the navigator nav2",
        )
    return _MAP.ok(f"no other node localises {odom}")


def served(probe: Probe) -> Finding:
    name, check = probe.resolve(graph.NAV2), Check("navigation", graph.NAV2)
    if names.served_as(probe, name):
        return check.ok(f"{name} is served")
    return check.fail(
        f"nothing serves the action {name} yet; {existing(name, names.actions(probe))}",
        "start Nav2 in Ensue's namespace, or choose the navigator embedded",
    )


def understood(probe: Probe) -> Iterator[Finding]:
    """Jazzy's Nav2 sends ``Twist`` unless told otherwise, and a base may ignore that in silence."""
    topic = probe.robot.topics.cmd_vel
    taken = {each.topic_type for each in probe.subscribers(topic)}
    for each in probe.publishers(topic):
        if taken and each.topic_type not in taken and not probe.is_ours(each, "navigation"):
            stamped = str(not each.topic_type.endswith("Stamped")).lower()
            yield Check("navigation", "topics.cmd_vel").fail(
                f"{each.node_name} sends a {each.topic_type}, which nothing there takes",
                f"set enable_stamped_cmd_vel to {stamped} on each of Nav2's nodes",
            )


class Lifecycle:
    """Asks ``bt_navigator`` for its state. Its action is listed even while it rejects all goals."""

    def __init__(self, probe: Probe) -> None:
        self._client = probe.node.create_client(GetState, "bt_navigator/get_state")
        self._questions: list[Future] = []

    def ask(self) -> None:
        """Call this now and then: an answer is lost if the server has yet to find this client."""
        if self._client.service_is_ready() and not self._answer():
            self._questions.append(self._client.call_async(GetState.Request()))

    def _answer(self) -> State | None:
        return next((each.result().current_state for each in self._questions if each.done()), None)

    def active(self) -> Finding:
        state = self._answer()
        return Check("navigation", "bt_navigator").judge(
            state and state.id == State.PRIMARY_STATE_ACTIVE,
            f"it is {state.label}" if state else "it does not answer",
            "start Nav2, and read its lifecycle manager's log: it may wait for an initial pose",
        )
