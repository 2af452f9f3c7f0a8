"""The whole of ``ensue doctor``: listen for a few seconds, then run every check."""

import importlib
import time
from collections.abc import Callable, Iterator

from tf2_msgs.msg import TFMessage

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.ros.doctor import cameras, hand_eye, kinematics, names, navigation, timing
from ensue.ros.doctor.findings import Check, Finding
from ensue.ros.doctor.probe import Probe
from ensue.ros.graph import Choices
from ensue.ros.interlocks import Interlocks
from ensue.ros.visitor import Visitor

_SHORTEST, _LONGEST = 3.0, 8.0
"""Seconds of listening. The shortest lets DDS discover the robot."""
_PERIOD = 0.25


def examine(visitor: Visitor, robot: Robot, site: Site, choices: Choices) -> list[Finding]:
    probe = Probe(visitor.node, robot, choices.segmenter)
    nav2 = navigation.Lifecycle(probe) if robot.base and choices.navigator == "nav2" else None
    interlocks = Interlocks(visitor.node, robot.interlocks, lambda _: None)
    listened = _listen(visitor, probe, nav2.ask if nav2 else lambda: None)
    findings = list(names.check(probe))
    if names.is_there(probe):
        findings += timing.check(probe, listened)
        findings += (
            Check("interlock", f"interlocks.{name}").fail(
                "it is tripped", f"release it, or correct interlocks.{name}.normal"
            )
            for name in interlocks.active
        )
        if nav2:
            findings += [*navigation.localised(probe), navigation.served(probe), nav2.active()]
            findings += navigation.understood(probe)
        elif robot.base:
            findings.append(navigation.unrivalled(probe))
        links = kinematics.link_poses(probe)
        findings += kinematics.check(probe, links)
        findings += cameras.check(probe)
        findings += hand_eye.check(probe, site, links)
    return [*findings, *_libraries(choices.arm_planner == "moveit", bool(nav2))]


def _listen(visitor: Visitor, probe: Probe, meanwhile: Callable[[], None]) -> float:
    """Until enough has come from each topic, since discovery may be slow. Gives the seconds."""

    def lacking() -> bool:
        return any(
            len(probe.arrivals[each.topic]) < (timing.ENOUGH if each.rate else 1)
            for each in probe.streams
            if each.kind is not TFMessage
        )

    began = time.monotonic()
    while (spent := time.monotonic() - began) < (_LONGEST if lacking() else _SHORTEST):
        meanwhile()
        visitor.spin(_PERIOD)
    return spent


def _libraries(moveit: bool, nav2: bool) -> Iterator[Finding]:
    for wanted, role, package, module in (
        (moveit, "arm_planner", "moveit_py", "moveit.planning"),
        (nav2, "navigator", "nav2_simple_commander", "nav2_simple_commander.robot_navigator"),
    ):
        if wanted:
            try:
                importlib.import_module(module)
                yield Check("library", role).ok(f"{package} can be imported")
            except ImportError as error:
                yield Check("library", role).fail(
                    f"{package} cannot be imported: {error}",
                    f"install it and source ROS, or choose the {role} embedded",
                )
