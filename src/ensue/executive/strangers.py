"""Objects that perception cannot name. They are never guessed at: looked at, then asked about."""

from collections import Counter
from dataclasses import replace

from ensue.executive.agenda import Agenda
from ensue.executive.context import Context
from ensue.language.english import spoken
from ensue.planning.clauses import turns_on_kind
from ensue.planning.operators import State
from ensue.state.belief import UNKNOWN, Belief, Track, is_object
from ensue.state.calls import ToolCall
from ensue.state.dialogue import NeedsAnswer, Question
from ensue.state.task import Clause

CALLED = "called"
"""The remembered variable that holds the kind which a person gave an object."""
_VIEWS = 2


def as_named(belief: Belief, history: State) -> Belief:
    """The belief, with the kinds that people have given to what perception could not name."""
    named = {key[1][0]: str(kind) for key, kind in history.items() if key[0] == CALLED}
    strangers = {track.id for track in belief.objects if track.kind == UNKNOWN} & named.keys()
    if not strangers:
        return belief
    objects = (replace(t, kind=named[t.id]) if t.id in strangers else t for t in belief.objects)
    return replace(belief, objects=tuple(objects))


class Strangers:
    def __init__(self, context: Context, agenda: Agenda) -> None:
        self._context, self._agenda = context, agenda
        self._looks: Counter[str] = Counter()

    def _that_matter(self) -> list[Track]:
        """Those within reach that could be part of the goal."""
        situation = self._context.situation
        strangers = [
            track
            for track in situation.belief.objects
            if track.kind == UNKNOWN
            and not track.lost
            and track.region in situation.regions
            and track.id not in self._context.goal.skipped
        ]
        missing = self._agenda.wanted().missing if strangers else ()
        clauses = self._context.goal.clauses
        return [t for t in strangers if any(self._may_apply(c, t, missing) for c in clauses)]

    def _may_apply(self, clause: Clause, track: Track, missing: tuple[str, ...]) -> bool:
        if clause.what in missing or clause.target in missing:
            return True
        is_class = not (is_object(clause.what) or clause.what in self._context.site.regions)
        is_there = all(each.value == track.region for each in clause.where if each.name == "at")
        is_open = clause.quantifier == "all" and is_class and turns_on_kind(clause)
        return is_open and is_there and clause.target != track.region

    def closer_look(self, anywhere: bool) -> ToolCall | None:
        """The next look that could name one: from where the robot stands, or from anywhere."""
        state = self._context.situation.state
        for track in self._that_matter():
            is_near = anywhere or state.get(("near", (track.region,)))
            if is_near and state.get(("open", (track.region,))) and self._looks[track.id] < _VIEWS:
                self._looks[track.id] += 1
                view = float(self._looks[track.id])
                return ToolCall("look", (track.region,)).having(focus=track.id, attempt=view)
        return None

    def ask(self) -> None:
        """Raises the question about the first that still matters, if any does."""
        for track in self._that_matter():
            text = (
                f"I do not recognise {track.id}, at the {spoken(track.region)}. What is it? "
                "Name its kind, or say 'leave it'. A tray has to be enrolled."
            )
            # A tray is measured by its rim, which perception finds only if it knows the kind.
            kinds = self._context.site.domain.kinds
            choices = {name: name for name, kind in kinds.items() if not kind.tray}
            raise NeedsAnswer(Question(text, choices | {"leave": UNKNOWN}, about=track.id))
