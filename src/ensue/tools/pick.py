"""The ``pick`` tool. It chooses a grasp with which the object can also be placed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ensue.motion import grasps
from ensue.motion.arm import Path
from ensue.motion.surroundings import has_moved
from ensue.state.belief import Track
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.state.geometry import Pose
from ensue.tools import ranking
from ensue.tools.arm import Arm
from ensue.tools.grasping import ROOMS, USUAL_ROOMS, Grasp, checked, is_like, solid
from ensue.tools.mover import Setting
from ensue.tools.postures import look
from ensue.tools.ranking import Outlooks
from ensue.tools.runner import Steps, argument, finish

_TRIES = 4
_SHARP = 0.0025
_MOVED = 0.006
"""A grasp is planned afresh if a closer look moves any of the outline by more than this."""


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
    return None if is_like(plan, other.load.tcp, other.gap) else other


def _look_closer(arm: Arm, track: Track, error: ToolError) -> Steps[None]:
    """From afar, a thin wall or a handle blurs. The error stands if no better look is to be had."""
    on_arm = any(each.on_arm for each in arm.robot.cameras.values())
    blurred = len(solid(arm, track).relief) and track.resolution > _SHARP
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
    shape, before = solid(arm, seen), plan.load.track.shape
    if exact and not len(shape.relief):
        return shape.polygon.hausdorff_distance(before.polygon) <= _MOVED
    in_place = math.dist(shape.centre, before.centre) <= 2 * _MOVED
    return in_place and grasps.fits(shape, plan.load.tcp, plan.gap, arm.robot.gripper)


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

    judge = partial(_outlooks, arm, track, call)
    for index in range(len(USUAL_ROOMS)):
        pool: list[Grasp] = []
        found, *tighter = (
            noting(checked(arm, track, call, room, missed, pool)) for room in ROOMS[index:]
        )
        for grasp in ranking.ranked(arm, call, found, pool, judge, tighter) if rank else found:
            if grasp and (reach := arm.reach(grasp.out[-1], grasp.gap)):
                return _Plan(grasp.load, grasp.gap, grasp.out, grasp.spot, reach)
            yield
    raise ToolError(fault, message)
