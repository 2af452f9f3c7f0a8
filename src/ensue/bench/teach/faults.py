"""Seeded faults in the data of a taught tool. They leave its verifier as it is."""

import math
from dataclasses import dataclass

import numpy as np

from ensue.learning.references import rounded
from ensue.learning.watching import Act
from ensue.model.files import Vector
from ensue.model.robot import Robot
from ensue.model.taught import Motion, Offset, TaughtTask
from ensue.perception.marks import Gauge, mask
from ensue.state import geometry
from ensue.state.geometry import Array

SORTS = ("offset", "collision", "joint_limit")
_OFFSET = (0.015, 0.03)
_DEPTH = (0.005, 0.015)
"""How far into the surface the fingertips would go."""
_LOW = 0.015
_SWOOP = (0.15, 0.25)
_FAR = (0.7, 1.0)


@dataclass(frozen=True, eq=False)
class Bearings:
    """How a stage lay in one demonstration."""

    clearance: float
    """Of the fingertips over the work surface, where they meet the object."""
    short: Array
    """From the target to where the object began, along the axes that count."""


def bearings(task: TaughtTask, first: Act, robot: Robot) -> dict[str, Bearings]:
    tracks = first.before.objects
    gauge, ids = Gauge(task, first.site, first.before.tracks), {t.kind: t.id for t in tracks}
    surface = min(track.shape.bottom for track in tracks if track.kind in task.roles)
    found = {}
    for name, stage in task.stages.items():
        motion, variable = stage.motion, task.variables[stage.motion.variable]
        args = tuple(ids.get(role, role) for role in task.roles_of(motion.variable))
        at = motion.hand.at if motion.hand else np.zeros(3)
        tips = geometry.apply(gauge.frame(variable.of, args[0]), at)[2] - robot.gripper.fingertip
        short = gauge.error(variable, args) if isinstance(variable, Offset) else np.zeros(3)
        found[name] = Bearings(float(tips - surface), short)
    return found


def inject(
    task: TaughtTask, where: dict[str, Bearings], sort: str, seed: int
) -> tuple[str, TaughtTask]:
    """The stage that has been spoilt, and the task with it."""
    rng = np.random.default_rng([seed, 4])
    key = {"offset": "aim", "collision": "hand", "joint_limit": "way_in"}[sort]
    name = str(rng.choice([n for n, each in task.stages.items() if getattr(each.motion, key)]))
    motion = task.stages[name].motion
    if sort == "offset":
        keys = _offset(task, motion, where[name], rng)
    elif sort == "collision":
        keys = _collision(motion, where[name], rng)
    else:
        keys = _overreach(motion, rng)
    return name, task.with_motion(name, **keys)


def _offset(
    task: TaughtTask, motion: Motion, where: Bearings, rng: np.random.Generator
) -> dict[str, object]:
    """Any way in the plane. On a slide it falls short, since too far would be a real collision."""
    variable, angle = task.variables[motion.variable], rng.uniform(0, math.tau)
    assert isinstance(variable, Offset)
    assert motion.aim
    way = np.array([math.cos(angle), math.sin(angle), 0])
    way = way if mask(variable)[:2].all() else where.short / np.linalg.norm(where.short)
    return {"aim": rounded(motion.aim + way * rng.uniform(*_OFFSET))}


def _collision(motion: Motion, where: Bearings, rng: np.random.Generator) -> dict[str, object]:
    """A low grasp is sunk into the surface. Any other hand is to come from a point within it."""
    assert motion.hand
    down = where.clearance + rng.uniform(*_DEPTH)
    if motion.verb == "grasp" and where.clearance < _LOW:
        at = rounded(np.subtract(motion.hand.at, (0, 0, down)))
        return {"hand": motion.hand.model_copy(update={"at": at})}
    angle, length = math.pi + rng.uniform(-1, 1), rng.uniform(*_SWOOP)
    start = rounded(np.array([length * math.cos(angle), length * math.sin(angle), -down]))
    return {"way_in": (start, *motion.way_in)}


def _overreach(motion: Motion, rng: np.random.Generator) -> dict[str, object]:
    """The way in, or the lift, goes on further than the arm can."""

    def far(offset: Vector) -> Vector:
        return rounded(np.multiply(offset, rng.uniform(*_FAR) / math.hypot(*offset)))

    if motion.lift and rng.random() < 0.5:
        return {"lift": (*motion.lift[:-1], far(motion.lift[-1]))}
    return {"way_in": (far(motion.way_in[0]), *motion.way_in[1:])}
