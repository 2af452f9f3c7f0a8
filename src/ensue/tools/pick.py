"""The ``pick`` tool. It chooses a grasp with which the object can also be placed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ensue.model.kinds import Tray
from ensue.motion import grasps
from ensue.motion.arm import Path
from ensue.motion.surroundings import Load, has_moved
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Array, Pose, Prism
from ensue.tools import ranking
from ensue.tools.arm import MARGINS, Arm
from ensue.tools.mover import Setting
from ensue.tools.place import placements, way_out
from ensue.tools.postures import look
from ensue.tools.ranking import Outlooks
from ensue.tools.runner import Steps, argument, finish

_FROM_ABOVE = np.radians([90, 65, 45])
_FROM_SIDE = np.radians([60, 45, 75, 90, 20])
"""The last is for a tall thing under a shelf, where a steeper wrist would meet the one above."""
_TRIES = 4
_CORNER = 0.014
_SHARP = 0.0025
_WIDER_FIRST = 0.2
_HIGHER = geometry.pose(z=0.016)
_ALIKE = (0.01, math.cos(math.radians(18)))
_MOVED = 0.006
"""A grasp is planned afresh if a closer look moves any of the outline by more than this."""


@dataclass(frozen=True)
class Grasp:
    """One that has passed every check but that of the path to it."""

    load: Load
    gap: float
    out: Path
    spot: Pose | None
    """A TCP pose from which it can be let go in the destination, if there is one."""


@dataclass(frozen=True)
class _Plan(Grasp):
    reach: list[Path]


def pick(arm: Arm, call: ToolCall) -> Steps[None]:
    """``pick(object)``: grasp and lift. ``destination`` names the region it is meant for."""
    if arm.senses.belief.held:
        raise ToolError(Fault.BAD_CALL, f"{arm.senses.belief.held.id} is held already")
    mover = arm.mover
    missed: list[Pose] = []
    tries = _TRIES if arm.fallback else 1
    better: _Plan | None = None
    for tried in range(tries):
        track = argument(call, 0, arm.senses.belief.tracks, "an object")
        if track.lost or not (track.whole or better):
            break
        try:
            plan = better or (yield from _plan(arm, track, call, missed, rank=tried > 0))
        except ToolError as error:
            if error.outcome.code is not Fault.NO_GRASP or tried or tries == 1:
                raise
            yield from _look_closer(arm, track, error)
            continue
        empty, better = Setting(arm.senses.belief), None
        fingers = mover.spread(plan.gap)
        try:
            yield from mover.travel(plan.reach, replace(empty, target=track.id))
        except ToolError as error:
            changed = error.outcome.code is Fault.SCENE_CHANGED
            if not (changed and has_moved(track.id, empty.belief, arm.senses.belief)):
                raise
            yield from finish(fingers)
            continue
        yield from finish(fingers)
        yield from arm.senses.glance()
        seen = argument(call, 0, arm.senses.belief.tracks, "an object")
        if seen.lost or not _still_fits(arm, plan, seen, exact=tried < _TRIES // 2):
            continue
        # The world model is first asked now, when the thing has been seen from close by.
        outlooks = yield from _outlooks(arm, seen, call, [plan])
        doubted = not tried and tries > 1 and ranking.doubts(arm, call, outlooks)
        if doubted and (better := (yield from _instead(arm, seen, call, plan))):
            continue
        ranking.announce(arm, call, plan.load, plan.load.tcp, plan.gap, outlooks)
        yield from mover.ease(plan.out[::-1], empty)
        if (yield from mover.squeeze()):
            # The estimator tells what is held from where the hand is, so it hears of it first.
            yield from arm.senses.until(lambda: arm.senses.belief.held, "the state has stopped")
            yield from mover.ease(plan.out, Setting(empty.belief, plan.load))
            return
        missed.append(plan.load.tcp)
        yield from finish(mover.spread(plan.gap))
        yield from mover.ease(plan.out, empty)
        yield from arm.senses.glance()
    raise ToolError(Fault.GRASP_MISSED, f"{call.args[0]} was not where the gripper went for it")


def _instead(arm: Arm, track: Track, call: ToolCall, plan: _Plan) -> Steps[_Plan | None]:
    """Another plan that the world model prefers. Its doubt never costs the plan at hand."""
    try:
        other = yield from _plan(arm, track, call, [], rank=True)
    except ToolError as error:
        if error.outcome.code not in (Fault.NO_GRASP, Fault.NO_PLACEMENT, Fault.NO_PATH):
            raise
        return None
    return None if _is_like(plan, other.load.tcp, other.gap) else other


def _look_closer(arm: Arm, track: Track, error: ToolError) -> Steps[None]:
    """From afar, a thin wall or a handle blurs. The error stands if no better look is to be had."""
    on_arm = any(each.on_arm for each in arm.robot.cameras.values())
    blurred = len(_solid(arm, track).relief) and track.resolution > _SHARP
    if not (on_arm and blurred and track.region in arm.regions):
        raise error
    try:
        yield from look(arm, ToolCall("look", (track.region,)).having(attempt=1.0, focus=track.id))
    except ToolError as failed:
        raise error if failed.outcome.code is Fault.NO_PATH else failed from None
    yield from arm.senses.glance()


def _still_fits(arm: Arm, plan: _Plan, seen: Track, exact: bool) -> bool:
    """Whether a grasp survives a closer look. A relief shows that where the fingers go.

    An outline is not always to be held to exactly: the fingers hide another bit in each look.
    """
    shape, before = _solid(arm, seen), plan.load.track.shape
    if exact and not len(shape.relief):
        return shape.polygon.hausdorff_distance(before.polygon) <= _MOVED
    in_place = math.dist(shape.centre, before.centre) <= 2 * _MOVED
    return in_place and grasps.fits(shape, plan.load.tcp, plan.gap, arm.robot.gripper)


def _tray(arm: Arm, track: Track) -> Tray | None:
    kind = arm.site.domain.kinds.get(track.kind)
    return kind.tray if kind else None


def _solid(arm: Arm, track: Track) -> Prism:
    """Its shape. A tray's rim is known from its kind, better than any relief shows it."""
    shape = track.shape
    return replace(shape, relief=shape.relief[:0]) if _tray(arm, track) else shape


def _grasps(
    arm: Arm, track: Track, from_side: bool, noise: float, missed: list[Pose]
) -> Iterator[tuple[Pose, Array, float]]:
    """TCP poses with their postures and finger gaps, the steadiest and most relaxed first."""
    gripper, tray, shape = arm.robot.gripper, _tray(arm, track), _solid(arm, track)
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
    if len(shape.relief):  # Its far side may not have been seen, so wider fingers are safer.
        # Fingers that have met where it is seen to be were under an overhang, such as a handle.
        if any(grasps.fits(shape, tcp, gripper.gap, gripper) for tcp in missed):
            raised = ((cost, _HIGHER @ tcp, gap) for cost, tcp, gap in options)
            options = [each for each in raised if grasps.fits(shape, *each[1:], gripper)]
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
    margin: float,
    missed: list[Pose],
    pool: Sequence[Grasp] = (),
) -> Iterator[Grasp | None]:
    """The grasps that geometry allows, its best first, and None for each that suits no spot.

    Those that are like one in the pool, as it is at the time, are left out.
    """
    regions, base = arm.regions, arm.senses.body.base
    source = regions.get(track.region)
    destination = str(call.get("destination", ""))
    station = arm.site.station_for(destination, arm.senses.belief.tracks)
    from_side = any(each and each.from_side for each in (source, regions.get(destination)))
    noise = 0.5 * call.number("attempt", 0.0)
    around = arm.obstacles(margin, [track.id])
    below = arm.obstacles(margin, Load.of(arm.senses.belief, track, base).ids)
    arm.scene.arrange(base, 0.0, around)
    for tcp, joints, gap in arm.options(_grasps(arm, track, from_side, noise, missed)):
        if any(np.allclose(tcp, other, atol=0.002) for other in missed):
            continue
        if any(_is_like(each, tcp, gap) for each in pool):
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


def _is_like(grasp: Grasp, tcp: Pose, gap: float) -> bool:
    """A hand that is turned over grips in the same way."""
    other = grasp.load.tcp
    cosines = np.abs((other[:3, 1:3] * tcp[:3, 1:3]).sum(axis=0))
    near = math.dist(other[:3, 3], tcp[:3, 3]) + abs(gap - grasp.gap) < _ALIKE[0]
    return near and bool(cosines.min() > _ALIKE[1])


def _outlooks(arm: Arm, track: Track, call: ToolCall, pool: Sequence[Grasp]) -> Steps[Outlooks]:
    """The place is foreseen too, if it is made from where the base stands and from above."""
    destination = str(call.get("destination", ""))
    region, near = (
        arm.regions.get(destination),
        arm.senses.belief.values.get(("near", (destination,))),
    )
    here = bool(near and region and not region.from_side)
    options = [(each.load.tcp, each.gap, each.spot if here else None) for each in pool]
    return ranking.of_grasps(arm, track, options)


def _plan(arm: Arm, track: Track, call: ToolCall, missed: list[Pose], rank: bool) -> Steps[_Plan]:
    fault, message = Fault.NO_GRASP, f"the arm can reach no clear grasp of {track.id}"

    def noting(found: Iterator[Grasp | None]) -> Iterator[Grasp | None]:
        nonlocal fault, message
        for grasp in found:
            fault, message = Fault.NO_PATH, f"there is no free path to {track.id}"
            if not grasp:
                where = call.get("destination", "")
                fault = Fault.NO_PLACEMENT
                message = f"no grasp of {track.id} lets the arm set it down in {where}"
            yield grasp

    for margin in MARGINS:
        pool: list[Grasp] = []
        found = noting(checked(arm, track, call, margin, missed, pool))
        judge = partial(_outlooks, arm, track, call)
        for grasp in ranking.ranked(arm, call, found, pool, judge) if rank else found:
            if grasp and (reach := arm.reach(grasp.out[-1], grasp.gap)):
                return _Plan(grasp.load, grasp.gap, grasp.out, grasp.spot, reach)
            yield
    raise ToolError(fault, message)
