"""Contrasts: one variable is changed in the simulator, and the same action is played again."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ensue.bench.world_model import collection
from ensue.bench.world_model.clutter import BOX, OPEN, USUAL, Clutter, Conditions, Poses
from ensue.bench.world_model.collection import about
from ensue.bench.world_model.rig import Rig
from ensue.motion.grasps import opening
from ensue.sim.arrangement import waiting_pose
from ensue.state import geometry
from ensue.state.geometry import Pose
from ensue.tools import ranking
from ensue.tools.grasping import Grasp
from ensue.world_model import contrasts
from ensue.world_model.contrasts import Contrast
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.schema import Change

_STEP, _ANGLE, _AWAY = 0.012, math.radians(25), 0.04
"""The sizes of the interventions: on the hand's position and opening, its angles, and the scene."""
_SWING = 0.07
_POOL = 6


@dataclass(frozen=True)
class _Setup:
    poses: Poses
    tcp: Pose
    gap: float
    lid: float
    resized: tuple[str, ...] = ()


def _variants(rig: Rig, thing: str, base: _Setup) -> Iterator[tuple[str, _Setup]]:
    rng, tcp, others = rig.table.rng, base.tcp, tuple(set(base.poses) - {thing})
    up, turn, lean, wider = rng.choice((-1, 1), 4)
    heading, shoulder = rng.uniform(0, math.tau), ranking.tabletop(rig.arm).shoulder

    def towards(heading: float, distance: float) -> Pose:
        return geometry.pose(distance * math.cos(heading), distance * math.sin(heading))

    def outward(origin: Pose, pose: Pose) -> Pose:
        x, y = pose[:2, 3] - origin[:2, 3]
        return towards(math.atan2(y, x), _AWAY)

    def everything(motion: Pose) -> _Setup:
        return replace(base, poses={n: motion @ e for n, e in base.poses.items()}, tcp=motion @ tcp)

    apart = {
        name: outward(base.poses[thing], base.poses[name]) @ base.poses[name] for name in others
    }
    gap = base.gap + wider * _STEP
    yield "shape", replace(base, resized=(thing,))
    yield "grip_point", replace(base, tcp=towards(heading, _STEP) @ tcp)
    yield "grip_height", replace(base, tcp=geometry.pose(z=up * _STEP) @ tcp)
    yield "grip_turn", replace(base, tcp=about(tcp, geometry.pose(yaw=turn * _ANGLE)))
    yield "pitch", replace(base, tcp=tcp @ geometry.pitched(lean * _ANGLE))
    yield (
        "opening",
        replace(base, gap=gap if gap <= rig.arm.robot.gripper.gap else base.gap - _STEP),
    )
    yield "reach", everything(outward(shoulder, tcp))
    yield "bearing", everything(shoulder @ geometry.pose(yaw=_SWING) @ geometry.invert(shoulder))
    yield "lid", replace(base, lid=OPEN * (base.lid < OPEN / 2))
    yield "other_position", replace(base, poses=base.poses | apart)
    yield "other_shape", replace(base, resized=others)


def _play(rig: Rig, grasp: Grasp, setup: _Setup) -> dict[str, Change]:
    """A pick among the neighbours. Then one without them, and a place back among them."""
    table, track = rig.table, grasp.load.track
    if not (out := rig.unchecked(setup.tcp, grasp.out[0])):
        return {}

    def lay(poses: Poses) -> None:
        for index, name in enumerate(setup.poses):
            if name != track.kind or not rig.arm.mover.squeezing:
                table.put(name, poses.get(name, waiting_pose(50 + index)), name in setup.resized)
        rig.world.advance(0.02)

    changes: dict[str, Change] = {}
    for poses in (setup.poses, {track.kind: setup.poses[track.kind]}):
        rig.rewind()
        rig.world.set_lid(BOX, setup.lid)
        lay(poses)
        picked = rig.pick(track, out, setup.gap)
        changes.setdefault(PICK.action, picked.change)
    if not picked.failure:
        lay(setup.poses)
        gap = opening(rig.arm.senses.body.gap, rig.arm.robot.gripper) + setup.gap - grasp.gap
        changes[PLACE.action] = rig.place(grasp.load, [], out, gap).change
    return changes


def episode(seed: int, conditions: Conditions = USUAL) -> dict[str, list[Contrast]]:
    """Every intervention on one grasp of each thing of a table. Half the grasps are unchecked."""
    found: dict[str, list[Contrast]] = {PICK.action: [], PLACE.action: []}
    with Rig.at(Clutter(seed, conditions, twins=True)) as rig:
        rng, truth = rig.table.rng, rig.world.truth()
        for track, pool in list(collection.graspable(rig, _POOL, closer=0.0)):
            grasp = pool[rng.integers(len(pool))]
            grasp = (rng.random() < 0.5 and collection.rash(rig, grasp)) or grasp
            base = _Setup(truth.objects, grasp.load.tcp, grasp.gap, truth.lids[BOX])
            usual = _play(rig, grasp, base)
            for cause, setup in _variants(rig, track.kind, base):
                for action, change in _play(rig, grasp, setup).items():
                    if action in usual:
                        found[action].append(Contrast(cause, usual[action], change))
    return found


def collect(seed: int, folder: Path) -> None:
    """Write one episode, unless it is there already."""
    if not contrasts.path_of(folder, PLACE, str(seed)).exists():
        found = episode(seed)
        for schema in (PICK, PLACE):
            contrasts.write(folder, schema, str(seed), found[schema.action])
