"""The search for grasps that the arm can reach, and with which a thing can also be set down."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ensue.model.kinds import Tray
from ensue.motion import grasps
from ensue.motion.arm import Path
from ensue.motion.surroundings import Load
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.calls import ToolCall
from ensue.state.geometry import Array, Pose, Prism
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.place import placements, way_out

_FROM_ABOVE = np.radians([90, 65, 45])
_FROM_SIDE = np.radians([60, 45, 75, 90, 20])
"""The last is for a tall thing under a shelf, where a steeper wrist would meet the one above."""
_CORNER = 0.014
_WIDER_FIRST = 0.2
_HIGHER = geometry.pose(z=0.016)
_ALIKE = (0.01, math.cos(math.radians(18)))


@dataclass(frozen=True)
class Room:
    """What a grasp keeps clear."""

    margin: float
    """Round obstacles."""
    snug: bool = False
    """The fingers open only half as far from the thing, to get in beside a close neighbour."""


USUAL_ROOMS = tuple(map(Room, MARGINS))
"""Those in which geometry looks, the most first."""
ROOMS = (*USUAL_ROOMS, Room(MARGINS[-1], snug=True))
"""Only the world model ever prefers a snug grasp."""


@dataclass(frozen=True)
class Grasp:
    """One that has passed every check but that of the path to it."""

    load: Load
    gap: float
    out: Path
    spot: Pose | None
    """A TCP pose from which it can be let go in the destination, if there is one."""


def _tray(arm: Arm, track: Track) -> Tray | None:
    kind = arm.site.domain.kinds.get(track.kind)
    return kind.tray if kind else None


def solid(arm: Arm, track: Track) -> Prism:
    """Its shape. A tray's rim is known from its kind, better than any relief shows it."""
    shape = track.shape
    return replace(shape, relief=shape.relief[:0]) if _tray(arm, track) else shape


def _grasps(
    arm: Arm, track: Track, from_side: bool, noise: float, missed: list[Pose], snug: bool
) -> Iterator[tuple[Pose, Array, float]]:
    """TCP poses with their postures and finger gaps, the steadiest and most relaxed first."""
    gripper, tray, shape = arm.robot.gripper, _tray(arm, track), solid(arm, track)
    floor = shape.bottom + (tray.wall if tray else 0.0)
    pinches = grasps.pinches(shape, gripper, tray)
    options = [
        (
            60 * pinch.cost + 0.7 * rank + _upside_down(tcp) + arm.rng.normal(0, noise),
            tcp,
            grasps.opening(pinch.width, gripper),
        )
        for rank, pitch in enumerate(_FROM_SIDE if from_side else _FROM_ABOVE)
        for pinch in pinches
        for tcp in grasps.grasp_poses(shape, pinch, pitch, gripper, floor)
    ]
    # Fingers that have met where it is seen to be were under an overhang, such as a handle.
    if len(shape.relief) and any(grasps.fits(shape, tcp, gripper.gap, gripper) for tcp in missed):
        raised = ((cost, _HIGHER @ tcp, gap) for cost, tcp, gap in options)
        options = [each for each in raised if grasps.fits(shape, *each[1:], gripper)]
    if snug:
        narrowed = ((cost, tcp, gap - grasps.CLEARANCE) for cost, tcp, gap in options)
        options = [each for each in narrowed if grasps.fits(shape, *each[1:], gripper)]
    elif len(shape.relief):  # Its far side may not have been seen, so wider fingers are safer.
        options += [
            (cost - _WIDER_FIRST, tcp.copy(), wider)
            for cost, tcp, gap in options
            if (wider := grasps.opening(gap, gripper)) > gap
            and grasps.fits(shape, tcp, wider, gripper)
        ]
    options.sort(key=lambda option: option[0])
    gaps = {id(tcp): gap for _, tcp, gap in options}
    for tcp, joints in arm.planner.postures(option[:2] for option in options):
        yield tcp, joints, gaps[id(tcp)]


def _upside_down(tcp: Pose) -> float:
    """A cost for a tilted hand with its back to the floor, which takes a half turn to put away."""
    return max(0.0, -3.0 * tcp[2, 0])


def checked(
    arm: Arm,
    track: Track,
    call: ToolCall,
    room: Room,
    missed: list[Pose],
    pool: Sequence[Grasp] = (),
) -> Iterator[Grasp | None]:
    """The grasps that geometry allows, its best first, and None for each that suits no spot.

    Those that are like one in the pool, as it is at the time, are left out.
    """
    regions, base, margin = arm.regions, arm.senses.body.base, room.margin
    source = regions.get(track.region)
    destination = str(call.get("destination", ""))
    station = arm.site.station_for(destination, arm.senses.belief.tracks)
    from_side = any(each and each.from_side for each in (source, regions.get(destination)))
    noise = 0.5 * call.number("attempt", 0.0)
    around = arm.obstacles(margin, [track.id])
    below = arm.obstacles(margin, Load.of(arm.senses.belief, track, base).ids)
    arm.scene.arrange(base, 0.0, around)
    for tcp, joints, gap in arm.options(_grasps(arm, track, from_side, noise, missed, room.snug)):
        if any(np.allclose(tcp, other, atol=0.002) for other in missed):
            continue
        if any(is_like(each, tcp, gap) for each in pool):
            continue
        arm.scene.arrange(base, gap, around)
        if not (out := arm.planner.line(joints, way_out(tcp, source))):
            continue
        load = Load.of(arm.senses.belief, track, tcp)
        # Boxes round two round things can overlap where the things do not, and a lift is safe.
        slim = 0.0 if margin == MARGINS[0] or (source and source.from_side) else _CORNER
        arm.scene.arrange(base, gap, below, [box.widened(-slim) for box in load.boxes])
        if not arm.planner.is_clear(out):
            continue
        if station:
            there = arm.site.station_poses[station]
            spots = placements(arm, load, destination, there, gap, margin, arm.planner.sketch)
            way = next(spots, None)
            yield Grasp(load, gap, out, arm.scene.pose(way[0])) if way else None
        else:
            yield Grasp(load, gap, out, None)
        arm.scene.arrange(base, gap, around)


def is_like(grasp: Grasp, tcp: Pose, gap: float) -> bool:
    """A hand that is turned over grips in the same way."""
    other = grasp.load.tcp
    cosines = np.abs((other[:3, 1:3] * tcp[:3, 1:3]).sum(axis=0))
    near = math.dist(other[:3, 3], tcp[:3, 3]) + abs(gap - grasp.gap) < _ALIKE[0]
    return near and bool(cosines.min() > _ALIKE[1])
