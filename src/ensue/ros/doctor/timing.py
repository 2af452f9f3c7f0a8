"""Whether data reaches the nodes, often enough and in time, and whether all keep one clock."""

from collections.abc import Iterator

import numpy as np
from rclpy.duration import Infinite
from rclpy.qos import QoSCompatibility, QoSProfile, qos_check_compatible
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from ensue.ros import graph
from ensue.ros.doctor.findings import Check, Finding
from ensue.ros.doctor.probe import CLOCK, Arrival, Probe
from ensue.ros.doctor.streams import Stream
from ensue.tools.runner import STALE

ENOUGH = 3
"""The messages from which a rate is told."""
_JITTER = 0.95
"""A rate counts if it is this share of what is needed."""
_AHEAD = 0.1
_ANOTHER_CLOCK = 1e6
"""Seconds. A stamp that is further off than this is not late, but counts from another zero."""
_SYNCHRONISE = "synchronise the computers' clocks, as with chrony"
_COMMANDS = QoSProfile(depth=1, deadline=Infinite, liveliness_lease_duration=Infinite)
"""The navigation node's QoS, with the defaults spelt as discovery reports them."""
_TIMED_NODES = (*graph.NODES, "bt_navigator", "controller_server", "amcl", "robot_state_publisher")


def check(probe: Probe, listened: float) -> Iterator[Finding]:
    """``listened`` is in seconds on the steady clock."""
    yield from _clock(probe)
    yield from _qos(probe)
    passed = probe.ticks[-1] - probe.ticks[0] if probe.ticks else listened
    for stream in probe.streams:
        if stream.kind is not TFMessage and probe.publishers(stream.topic):
            yield from _pace(stream, _arrivals(probe, stream), passed)
    yield from _transforms(probe)


def _arrivals(probe: Probe, stream: Stream) -> list[Arrival]:
    """For the joint states, those of the joint that is published least."""
    tracks = [probe.joints[name] for name in probe.needed_joints if name in probe.joints]
    if stream.kind is JointState and tracks:
        return [arrival for arrival, _ in min(tracks, key=len)]
    return probe.arrivals[stream.topic]


def _pace(stream: Stream, arrivals: list[Arrival], passed: float) -> Iterator[Finding]:
    check, steps = Check("rate", stream.key), np.diff(sorted({each.stamp for each in arrivals}))
    if not arrivals:
        yield (check.fail if stream.needed else check.warn)(
            f"{stream.topic} has a publisher, but no message came",
            "see that its driver runs, and that large messages get through the network",
        )
    if not (arrivals and stream.rate):
        return
    faster = "raise the driver's rate"
    if stream.guards:
        faster += ", or give guard.depth a decimated stream that is fast enough"
    if len(steps):
        rate = 1 / np.median(steps)
        message = f"{rate:.1f} Hz (at least {stream.rate:g})"
        if rate >= _JITTER * stream.rate and steps.max() > stream.age:
            advice = "lighten the load on the computer or the network"
            yield check.warn(f"{message}, but with a gap of {steps.max():.1f} s", advice)
        else:
            yield check.judge(rate >= _JITTER * stream.rate, message, faster)
    elif len(arrivals) >= ENOUGH:
        yield check.fail("its stamps do not advance", "have the driver stamp each message")
        return
    elif passed * stream.rate >= ENOUGH:
        yield check.fail(f"one message in {passed:.0f} s (at least {stream.rate:g} Hz)", faster)
    else:
        yield check.unchecked(f"only {passed:.1f} s of the robot's time went by")
    age = float(np.median([each.now - each.stamp for each in arrivals[-len(arrivals) // 2 :]]))
    yield _age(Check("age", stream.key), age, stream.age, _AHEAD)


def _age(check: Check, age: float, most: float, ahead: float) -> Finding:
    if abs(age) > _ANOTHER_CLOCK:
        return check.fail(
            "its stamps are on another clock than the robot's",
            f"set use_sim_time on every node if {CLOCK} is published, and on none if it is not",
        )
    if age < -ahead:
        return check.fail(f"its stamps lie {-age:.2f} s in the future", _SYNCHRONISE)
    message = f"{max(age, 0):.2f} s old (at most {most:g})"
    return check.judge(age <= most, message, f"{_SYNCHRONISE}, or shorten the driver's delay")


def _transforms(probe: Probe) -> Iterator[Finding]:
    """Localisers date their transforms ahead, so only lateness counts."""
    robot = probe.robot
    for frame in (robot.map_frame, *(each.frame for each in robot.cameras.values())):
        if np.isfinite(stamp := probe.transforms.stamp(robot.root, frame)):
            check = Check("age", f"TF from {robot.root} to {frame}")
            yield _age(check, probe.now - stamp, STALE, np.inf)


def _qos(probe: Probe) -> Iterator[Finding]:
    pairs = [
        (stream.key, each.node_name, each.qos_profile, stream.qos)
        for stream in probe.streams
        for each in probe.publishers(stream.topic)
    ]
    for each in probe.subscribers(probe.robot.topics.cmd_vel) if probe.robot.base else ():
        pairs.append(("topics.cmd_vel", each.node_name, _COMMANDS, each.qos_profile))
    clashes = [
        Check("qos", key).fail(
            f"the QoS of {node} is not Ensue's: {reason.replace('ERROR: ', '').strip(';')}",
            f"change that policy in {node}, as with its qos_overrides parameters",
        )
        for key, node, offered, asked in pairs
        for verdict, reason in [qos_check_compatible(offered, asked)]
        if verdict == QoSCompatibility.ERROR
    ]
    yield from clashes or [Check("qos", "topics").ok(f"all {len(pairs)} endpoints match Ensue's")]


def _clock(probe: Probe) -> Iterator[Finding]:
    check, simulated = Check("clock", CLOCK), len(probe.publishers(CLOCK))
    if simulated > 1:
        yield check.fail(f"it has {simulated} publishers", "stop all but one")
    elif simulated and len(set(probe.ticks)) < 2:
        yield check.fail("simulated time stands still", "let the simulator run")
    elif simulated:
        yield check.ok("time is simulated, so launch with use_sim_time:=true")
    else:
        yield check.ok("nothing publishes it, so time is this computer's")
    # A node subscribes to the clock exactly when it has use_sim_time.
    namespace, listeners = probe.node.get_namespace(), probe.subscribers(CLOCK)
    running = [n for n, ns in probe.node.get_node_names_and_namespaces() if ns == namespace]
    for name in (name for name in _TIMED_NODES if name in running):
        if any(probe.is_ours(each, name) for each in listeners) != bool(simulated):
            wanted, state = ("true", "published") if simulated else ("false", "not published")
            yield Check("clock", name).fail(
                f"its use_sim_time is not {wanted}, while {CLOCK} is {state}",
                f"start it with use_sim_time:={wanted}",
            )
