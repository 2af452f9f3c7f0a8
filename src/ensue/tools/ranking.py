"""Puts the grasps and spots that have passed their checks in the world model's order."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ensue.model.regions import Region
from ensue.motion.surroundings import Load
from ensue.state import geometry
from ensue.state.belief import Belief, Track
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.geometry import Pose
from ensue.state.stored import dumps
from ensue.tools.arm import Arm
from ensue.tools.foresight import best, foresee
from ensue.tools.runner import Steps
from ensue.world_model.handling import PICK, PLACE
from ensue.world_model.rollout import Outlook, Step
from ensue.world_model.tabletop import Contact, Hand, Hold, Tabletop

Outlooks = list[Outlook[Tabletop]] | None
_SURE = 0.85
"""With this chance, the tool's own first choice is taken and no others are looked for."""
_MOST, _EXAMINED = 14, 40
"""So many further candidates are taken from each source, and so many looked at."""


def present(belief: Belief) -> list[Track]:
    return [each for each in belief.objects if not each.lost]


def tabletop(arm: Arm) -> Tabletop:
    belief, body, gripper = arm.senses.belief, arm.senses.body, arm.robot.gripper
    arm.scene.base = body.base
    x, y, z = arm.scene.shoulder
    return Tabletop(
        tuple(each.shape for each in present(belief)),
        Hand(gripper.fingertip, gripper.palm, *gripper.hand, gripper.force),
        geometry.pose(x, y, z, geometry.yaw_of(body.base)),
        max((each.angle for each in belief.lids), default=0.0),
    )


def _state(arm: Arm, track: Track, region: Region | None, load: Load | None) -> Tabletop:
    """With the handled thing first, as the tool measured it."""
    state, kind = tabletop(arm), arm.site.domain.kinds.get(track.kind)
    others = (each.shape for each in present(arm.senses.belief) if each.id != track.id)
    awkward = bool((region and region.from_side) or (kind and kind.tray))
    holding = load.tcp if load else None
    return replace(state, objects=(track.shape, *others), awkward=awkward, holding=holding)


def of_grasps(
    arm: Arm, track: Track, grasps: Sequence[tuple[Pose, float, Pose | None]]
) -> Steps[Outlooks]:
    """Each is a TCP pose, a gap, and where it would be let go. With that, the place counts too."""
    state = _state(arm, track, arm.regions.get(track.region), None)
    steps: list[Step[Tabletop]] = [(PICK, [Hold(0, tcp, gap) for tcp, gap, _ in grasps])]
    if spots := [Hold(0, spot, gap) for _, gap, spot in grasps if spot is not None]:
        steps.append((PLACE, spots))
    return (yield from foresee(arm.foresight, arm.senses, state, steps))


def of_spots(
    arm: Arm, load: Load, region: str, gap: float, spots: Sequence[Pose]
) -> Steps[Outlooks]:
    state = _state(arm, load.track, arm.regions[region], load)
    steps = [(PLACE, [Hold(0, spot, gap) for spot in spots])]
    return (yield from foresee(arm.foresight, arm.senses, state, steps))


def doubts(arm: Arm, call: ToolCall, outlooks: Outlooks) -> bool:
    """Whether the first candidate is so risky that others are worth finding. If so, it says so."""
    if not (outlooks and outlooks[0].familiar and outlooks[0].chance < _SURE):
        return False
    _tell(arm, call, f"geometry's choice has a chance of only {outlooks[0].chance:.0%}")
    return True


def _tell(arm: Arm, call: ToolCall, text: str) -> None:
    event = Event(arm.senses.now, Kind.PREDICTION, "manipulation", f"{call}: {text}", action=call)
    arm.senses.events.append(event)


def ranked[T](
    arm: Arm,
    call: ToolCall,
    found: Iterator[T | None],
    pool: list[T],
    judge: Callable[[list[T]], Steps[Outlooks]],
    bolder: Sequence[Iterator[T | None]] = (),
) -> Iterator[T | None]:
    """The candidates, with None wherever the tool has to wait or may take a breath.

    Only if the first is risky are more gathered, in the pool, and the most promising given first.
    The ``bolder`` sources are drawn on only then.
    """
    for first in found:
        if first is not None:
            break
        yield None
    else:
        return
    pool.append(first)
    outlooks = yield from judge(pool)
    if doubts(arm, call, outlooks):
        for source in (found, *bolder):
            enough = len(pool) + _MOST
            for each in itertools.islice(source, _EXAMINED):
                pool += [] if each is None else [each]
                yield None
                if len(pool) == enough:
                    break
        outlooks = yield from judge(pool)
    waiting, pool[:] = list(pool), []
    while waiting:
        yield waiting.pop(index := best(outlooks))
        outlooks = outlooks and outlooks[:index] + outlooks[index + 1 :]
    yield from found


def announce(
    arm: Arm, call: ToolCall, load: Load, tcp: Pose, gap: float, outlooks: Outlooks
) -> None:
    """Put on record where the hand is about to close or open, for the world model to learn from."""
    placing = call.name == PLACE.action
    region = arm.regions.get(call.args[1] if placing else load.track.region)
    state = _state(arm, load.track, region, load if placing else None)
    contact = Contact(replace(state, objects=()), Hold(0, tcp, gap))
    call = call.having(contact=dumps(contact))
    if outlooks and outlooks[0].familiar:
        chance = outlooks[0].chance
        _tell(arm, call.having(chance=chance), f"going ahead, with a chance of {chance:.0%}")
    else:
        _tell(arm, call, "going ahead, with no prediction")
