"""The picks and places of a journal, as experience for the world model.

A real robot tries one candidate, and knows of the outcome only what it saw afterwards.
"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ensue.executive.journal import Journal
from ensue.model.files import InputError
from ensue.state.belief import MOVED, Belief, Track
from ensue.state.calls import Fault
from ensue.state.events import Event, Kind
from ensue.state.geometry import Pose, Prism
from ensue.state.stored import loads
from ensue.state.task import TaskError
from ensue.world_model.experience import Experience
from ensue.world_model.handling import PICK, PLACE, frame_of, intended
from ensue.world_model.schema import Change
from ensue.world_model.tabletop import Contact, Hold, Tabletop

Tried = Experience[Tabletop, Hold]
_ITS_OWN = (
    Fault.GRASP_MISSED,
    Fault.SLIPPED,
    Fault.RESISTED,
    Fault.EFFECT_UNSEEN,
    Fault.INVARIANT_BROKEN,
)
"""The faults that are the action's doing, and not that of a person or a node."""
_ENDINGS = (Kind.STAGE_DONE, Kind.STAGE_INTERRUPTED, Kind.FAILURE, Kind.DISTURBANCE)


def _shift(
    before: Prism, after: Track | None, since: float, frame: Pose
) -> tuple[float, float] | None:
    if not after or after.lost or not after.whole or after.last_seen <= since:
        return None
    ahead, aside = ((after.shape.centre - before.centre)[:2] @ frame[:2, :2]).tolist()
    return ahead, aside


def _tried(event: Event, before: Belief, after: Belief, verified: bool) -> Tried:
    contact: Contact = loads(str(event.action.get("contact", "")), Contact)
    thing, hold = before.tracks[event.action.args[0]], contact.hold
    others = [each for each in before.objects if each is not thing and not each.lost]
    state = replace(contact.setting, objects=tuple(each.shape for each in (thing, *others)))
    frame, seen = frame_of(hold), after.tracks
    shifts = [
        _shift(each.shape, seen.get(each.id), event.stamp, frame) if each.whole else None
        for each in others
    ]
    placed = state.holding is not None
    miss = _shift(intended(state, hold), seen.get(thing.id), event.stamp, frame) if placed else None
    calm = all(math.hypot(*each) < MOVED for each in (*shifts, miss) if each)
    theirs = {
        name: tuple(each[axis] if each else None for each in shifts)
        for axis, name in enumerate(("other_ahead", "other_aside"))
    }
    own = {"ahead": miss[0], "aside": miss[1]} if miss else {}
    return Experience(state, (hold,), (Change(float(verified and calm), own, theirs),))


def _outcomes(events: Sequence[Event]) -> Iterator[tuple[int, Event, bool, int]]:
    """Each stage's number, its first contact, whether that did it, and the next stage's number."""
    begun: dict[str, int] = {}
    contacts: dict[int, list[Event]] = {}
    latest = 0
    for event in events:
        if event.kind is Kind.STAGE_STARTED:
            begun[str(event.action)] = latest = event.stage
        elif event.action.get("contact", "") and str(event.action) in begun:
            contacts.setdefault(begun[str(event.action)], []).append(event)
        elif event.kind in _ENDINGS and event.stage in contacts:
            first, *again = contacts.pop(event.stage)
            if again or event.kind is Kind.STAGE_DONE or event.code in _ITS_OWN:
                yield event.stage, first, event.kind is Kind.STAGE_DONE and not again, latest + 1


def lessons(path: Path) -> dict[str, dict[str, list[Tried]]]:
    """By task and by action. The journal is only read."""
    found: dict[str, dict[str, list[Tried]]] = {}
    if not path.is_file():
        raise InputError(f"{path}: expected a journal")
    try:
        with contextlib.closing(Journal(path, read_only=True)) as journal, journal.reported():

            def belief(task: str, stage: int) -> Belief:
                query = "SELECT belief FROM attempts WHERE task = ? AND stage = ?"
                rows = journal.rows(query, task, stage)
                return loads(rows[0][0], Belief) if rows else Belief()

            for (task,) in journal.rows("SELECT id FROM tasks"):
                for stage, event, verified, following in _outcomes(journal.events(task)):
                    before, action = belief(task, stage), event.action
                    if (
                        action.name in (PICK.action, PLACE.action)
                        and action.args[0] in before.tracks
                    ):
                        tried = _tried(event, before, belief(task, following), verified)
                        found.setdefault(task, {}).setdefault(action.name, []).append(tried)
    except TaskError as error:
        raise InputError(error.message) from None
    return found
