"""Whether a take's streams are good enough to learn from, whatever they were read from."""

from collections.abc import Callable, Sequence

import numpy as np

from ensue.learning.take import Take
from ensue.model.files import InputError
from ensue.model.robot import Robot
from ensue.state.belief import Body

FRAME_RATE = 2.6
"""Frames a second that a take keeps of each camera: a little above the simulated cameras' rate."""
BODY_RATE = 50.0
LONGEST = 600.0
SHORTEST = 2.0
_JOINT_GAP, _FRAME_GAP = 0.5, 2.0
"""Seconds, as are the two lengths."""
_LEAST_RATE = 9.5
_MOVED = 0.02
"""Metres."""
_BEYOND = 0.2
"""Radians past a limit, which no error of calibration explains."""


def slot_of(stamp: float, rate: float) -> int:
    """To thin a stream to a rate, keep the first message of each slot."""
    return round(stamp * rate)


def check_length(seconds: float) -> None:
    if seconds > LONGEST + SHORTEST:
        raise InputError(f"it lasts {seconds:.0f} s, and a take may last {LONGEST:g} s")
    if seconds < SHORTEST:
        raise InputError(f"it lasts {seconds:.1f} s, and a take needs {SHORTEST:g} s")


def check_joint(what: str, stamps: Sequence[float], span: tuple[float, float]) -> None:
    _check_gaps(what, stamps, span, _JOINT_GAP)


def check_camera(topic: str, stamps: Sequence[float], span: tuple[float, float]) -> None:
    _check_gaps(topic, stamps, span, _FRAME_GAP)


def _check_gaps(what: str, stamps: Sequence[float], span: tuple[float, float], most: float) -> None:
    if not (stamps[0] <= span[1] and span[0] <= stamps[-1]):
        raise InputError(
            f"{what} is stamped {abs(stamps[0] - span[0]):.0f} s from the arm's joints: "
            "they must share one clock"
        )
    times = np.clip([span[0], *sorted(stamps), span[1]], *span)
    gaps = np.diff(times)
    if gaps.max() > most:
        begins = times[gaps.argmax()] - span[0]
        raise InputError(f"{what} has a gap of {gaps.max():.1f} s, {begins:.1f} s into the take")


def check_bodies(bodies: Sequence[Body], robot: Robot) -> None:
    rate = (len(bodies) - 1) / (bodies[-1].stamp - bodies[0].stamp)
    if rate < _LEAST_RATE:
        raise InputError(f"its joints come {rate:.1f} times a second, and 10 are needed")
    joints, gaps = np.array([each.joints for each in bodies]), [each.gap for each in bodies]
    limits = zip(robot.joints, joints.T, robot.limits("lower"), robot.limits("upper"), strict=True)
    for name, values, low, high in limits:
        if len(wrong := values[~((low - _BEYOND <= values) & (values <= high + _BEYOND))]):
            raise InputError(
                f"the joint {name} reads {wrong[0]:.3g}, and this robot's goes from {low:.3g} to "
                f"{high:.3g} radians: is it in another unit, or from another robot?"
            )
    gripper = robot.gripper
    if not np.all(np.abs(np.divide(gaps, gripper.gap) - 0.5) < 0.7):
        raise InputError(
            f"the joint {gripper.joints[0]} leaves its range, {gripper.shut:g} to "
            f"{gripper.wide:g}: is it in another unit, or from another robot?"
        )
    if np.ptp([each.tcp[:3, 3] for each in bodies], axis=0).max() < _MOVED:
        raise InputError("the arm never moves: is it free to be guided, and are its joints live?")


def distinct(takes: Sequence[Take], set_aside: Callable[[str], None]) -> list[Take]:
    """A copy of a take is no further evidence of what stays the same."""
    found: dict[bytes, Take] = {}
    for take in takes:
        first = found.setdefault(np.array([each.joints for each in take.bodies]).tobytes(), take)
        if first is not take:
            set_aside(f"{take.source}: it is a copy of {first.source}")
    return list(found.values())


def foreign_joints(missing: Sequence[str], found: Sequence[str]) -> InputError:
    shown = ", ".join(found[:12]) + ", ..." * (len(found) > 12)
    return InputError(
        f"it lacks the robot's {'joint' if len(missing) == 1 else 'joints'} {', '.join(missing)}, "
        f"and has {shown or 'no names for its own'}: is it from another robot?"
    )
