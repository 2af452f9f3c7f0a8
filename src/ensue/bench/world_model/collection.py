"""Experience of picks and places: those that the tools would consider, and some besides.

Actions are drawn at random from one state, so what differs between their outcomes is their doing.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from ensue.bench.world_model.clutter import TABLE, USUAL, Clutter, Conditions
from ensue.bench.world_model.rig import Played, Rig, sighted
from ensue.motion.arm import Path as Way
from ensue.motion.grasps import opening
from ensue.motion.surroundings import Load
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.calls import ToolCall
from ensue.state.geometry import Pose
from ensue.tools import ranking
from ensue.tools.arm import MARGINS
from ensue.tools.grasping import ROOMS, USUAL_ROOMS, Grasp, Room, checked
from ensue.tools.place import placements
from ensue.world_model import experience
from ensue.world_model.experience import Experience
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.tabletop import Hold, Tabletop

Tried = Experience[Tabletop, Hold]
_POOL, _CHECKED, _RASH = 14, 5, 2
"""For each thing: the grasps that are found, those of them that are tried, and unchecked ones."""
_LOOKING_CLOSER, _PLACING, _CROWDING = 0.75, 0.6, 0.3
"""How often the wrist camera looks first, a place follows, and that goes right by a neighbour."""
_SPOTS = 4


def grasps(rig: Rig, track: Track, most: int, rooms: Sequence[Room] = USUAL_ROOMS) -> list[Grasp]:
    """As ``pick`` would find them."""
    rig.rewind()
    pool: list[Grasp] = []
    for room in rooms:
        found = checked(rig.arm, track, ToolCall("pick", (track.id,)), room, [], pool)
        for grasp in itertools.islice(filter(None, found), most):
            pool.append(grasp)
        if pool:
            break
    return pool


def about(tcp: Pose, motion: Pose) -> Pose:
    """Moved as by a motion whose origin is at the TCP, and whose axes are the map's."""
    origin = geometry.pose(*tcp[:3, 3])
    return origin @ motion @ geometry.invert(origin) @ tcp


def rash(rig: Rig, grasp: Grasp) -> Grasp | None:
    """One near it, which nothing has checked."""
    rng = rig.table.rng
    x, y, z, turn, wider = rng.normal(0, (0.008, 0.008, 0.008, 0.45, 0.015))
    tcp = about(grasp.load.tcp, geometry.pose(x, y, z, turn))
    gap = float(np.clip(grasp.gap + abs(wider), 0, rig.arm.robot.gripper.gap))
    out = rig.unchecked(tcp, grasp.out[0])
    load = Load.of(rig.arm.senses.belief, grasp.load.track, tcp)
    return Grasp(load, gap, out, None) if out else None


def _crowded(rig: Rig, load: Load, out: Way) -> Way | None:
    """The same place, but about as far over as the nearest neighbour."""
    tcp = rig.arm.scene.pose(out[0])
    outline = load.track.shape.moved(tcp @ geometry.invert(load.tcp)).polygon
    others = [
        e.shape.polygon for e in ranking.present(rig.arm.senses.belief) if e.id not in load.ids
    ]
    if not others:
        return None
    mine, theirs = shapely.shortest_line(outline, min(others, key=outline.distance)).coords
    share = 1 - rig.table.rng.uniform(-0.008, 0.02) / max(math.dist(mine, theirs), 1e-3)
    x, y = np.subtract(theirs, mine) * share
    return rig.unchecked(geometry.pose(x, y) @ tcp, out[0])


def spot(rig: Rig, load: Load, gap: float, crowding: float = _CROWDING) -> Way | None:
    arm, rng = rig.arm, rig.table.rng
    for margin in MARGINS:
        ways = placements(arm, load, TABLE, arm.senses.body.base, gap, margin, arm.planner.line)
        if first := list(itertools.islice(ways, int(rng.integers(_SPOTS)) + 1)):
            return _crowded(rig, load, first[-1]) if rng.random() < crowding else first[-1]
    return None


def _place(rig: Rig, load: Load) -> Played | None:
    arm = rig.arm
    held = arm.senses.body.gap
    out = spot(rig, load, gap := opening(held, arm.robot.gripper))
    paths = out and arm.reach(out[-1], held, load)
    return rig.place(load, paths, out, gap) if out and paths else None


def graspable(
    rig: Rig, most: int, closer: float = _LOOKING_CLOSER
) -> Iterator[tuple[Track, list[Grasp]]]:
    """Each thing that the robot finds grasps of, mostly after the closer look that a pick takes."""
    for name in rig.table.usual:
        track = sighted(rig.agent, name)
        if track and rig.table.rng.random() < closer:
            if not (first := grasps(rig, track, 1)):
                continue
            rig.look(first[0].out[-1])
            track = sighted(rig.agent, name)
        if track and (pool := grasps(rig, track, most)):
            yield track, pool


def _tried(state: Tabletop, played: list[Played]) -> Tried:
    return Experience(state, tuple(e.hold for e in played), tuple(e.change for e in played))


def episode(seed: int, conditions: Conditions = USUAL) -> tuple[list[Tried], list[Tried]]:
    """The picks and the places of one table."""
    picks, places = [], []
    with Rig.at(Clutter(seed, conditions)) as rig:
        rng = rig.table.rng
        for track, (first,) in graspable(rig, 1):
            others = grasps(rig, track, _POOL, ROOMS[rng.integers(len(ROOMS)) :])
            chosen = [first, *(others[n] for n in rng.permutation(len(others))[: _CHECKED - 1])]
            chosen += filter(
                None, [rash(rig, chosen[n]) for n in rng.integers(len(chosen), size=_RASH)]
            )
            state, played = ranking.tabletop(rig.arm), []
            for grasp in chosen:
                rig.rewind()
                played.append(picked := rig.pick(track, grasp.out, grasp.gap))
                placing = not picked.failure and rng.random() < _PLACING
                if placing and (placed := _place(rig, grasp.load)):
                    places.append(_tried(replace(state, holding=picked.hold.tcp), [placed]))
            picks.append(_tried(state, played))
    return picks, places


def collect(seed: int, folder: Path) -> None:
    """Write one episode, unless it is there already."""
    if not experience.path_of(folder, PLACE, str(seed)).exists():
        for schema, tried in zip((PICK, PLACE), episode(seed), strict=True):
            experience.write(folder, schema, str(seed), tried)
