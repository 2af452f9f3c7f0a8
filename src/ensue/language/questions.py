"""The questions that the robot asks, each with the request that every answer leads to."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ensue.language.english import listed, spoken
from ensue.planning.clauses import UNDECIDED
from ensue.planning.situation import Situation
from ensue.state.dialogue import NeedsAnswer, Question, Reading, Span, Unclear, Wording
from ensue.state.task import ErrorCode

_MOST_PICKS = 50


@dataclass(frozen=True)
class Asker:
    request: str
    situation: Situation
    scope: Span | None = None
    """The part of the request that is being read, if not all of it."""

    @property
    def text(self) -> str:
        """The words in scope, each at its place in the request."""
        start, end = self.scope or (0, len(self.request))
        return " " * start + self.request[start:end]

    def quote(self, span: Span) -> str:
        return repr(self.request[span[0] : span[1]][:80])

    def with_words(self, span: Span, words: str) -> str:
        before, after = self.request[: span[0]].rstrip(), self.request[span[1] :].lstrip()
        return " ".join(filter(None, (before, words, after)))

    @property
    def places(self) -> list[str]:
        trays = (track.kind for track in self.situation.belief.objects if self._is_tray(track.id))
        return [*self.situation.site.regions, *dict.fromkeys(trays)]

    def _is_tray(self, name: str) -> bool:
        return name in self.situation.regions

    def again(self, trouble: str) -> NeedsAnswer:
        """Only a whole new request answers this one."""
        return NeedsAnswer(Question(f"{trouble} What should I do?"))

    def either(self, text: str, **requests: str) -> NeedsAnswer:
        return NeedsAnswer(Question(text, requests))

    def for_place(
        self, text: str, span: Span, places: Iterable[str] | None = None, form: str = "to the {}"
    ) -> NeedsAnswer:
        names = self.places if places is None else list(places)
        choices = {name: self.with_words(span, form.format(spoken(name))) for name in names}
        options = listed(f"the {spoken(name)}" for name in names)
        return NeedsAnswer(Question(f"{text}: {options}?", choices))

    def for_thing(self, text: str, span: Span) -> NeedsAnswer:
        """Any words are put in place of those at fault."""
        seen = listed((spoken(t.kind) for t in self.situation.belief.objects if not t.lost), "and")
        before, after = self.request[: span[0]], self.request[span[1] :]
        frame = re.sub(r"\b(?:the|an?|my) +$", "", before, flags=re.I) + " ", " " + after
        return NeedsAnswer(Question(f"{text} I see {seen}. Which do you mean?", frame=frame))

    def for_one(self, objects: Sequence[str], span: Span | None, count: int = 1) -> NeedsAnswer:
        tracks = self.situation.belief.tracks
        kinds = listed(spoken(tracks[name].kind) for name in objects)
        described = listed(f"{name} ({spoken(tracks[name].region)})" for name in objects)
        text = f"I see {len(objects)} that fit. Which {kinds} do you mean: {described}?"
        if span is None:
            return self.freely(text)
        choices = {"all": " and ".join(objects), "any": " and ".join(objects[:count])}
        choices |= {"both": choices["all"]} if len(objects) == 2 else {}
        choices |= {name: name for name in objects}
        picks = itertools.islice(itertools.combinations(sorted(objects), count), _MOST_PICKS)
        choices |= {" and ".join(each): " and ".join(each) for each in picks}
        for key in ("region", "kind"):
            for value in {getattr(tracks[name], key) for name in objects}:
                there = [name for name in objects if getattr(tracks[name], key) == value]
                if len(there) == count:
                    choices[value] = " and ".join(there)
        return self.either(text, **{k: self.with_words(span, v) for k, v in choices.items()})

    def freely(self, text: str) -> NeedsAnswer:
        """For a reader that takes any words: the question and its answer join the request."""
        frame = f"{self.request}\nAsked: {text}\nAnswered: ", ""
        return NeedsAnswer(Question(text, frame=frame))


def question_about(
    error: Unclear, request: str, reading: Reading, situation: Situation
) -> Question:
    """What to ask when the goal that a request was read into turns out ambiguous or impossible."""
    return _about(error, Asker(request, situation), reading).question


def _about(error: Unclear, ask: Asker, reading: Reading) -> NeedsAnswer:
    clauses = [reading.clauses[at] for at in error.clauses]
    wordings = [reading.wordings[at] if reading.wordings else Wording() for at in error.clauses]
    trouble = f"{error.message[:1].upper()}{error.message[1:]}."
    if clauses and clauses[0].target == UNDECIDED:
        kind = spoken(ask.situation.belief.tracks[error.objects[0]].kind)
        form = f"Every {kind} always goes to the {{}}."
        asked = ask.for_place(f"Where does {kind} belong", (0, 0), form=form).question
        skipping = {"leave": f"{ask.request}. Leave every {kind} alone"}
        return NeedsAnswer(Question(asked.text, asked.choices | skipping))
    if error.code is ErrorCode.AMBIGUOUS_REQUEST and len(clauses) == 1:
        return ask.for_one(error.objects, wordings[0].thing, clauses[0].count)
    if not reading.wordings:
        return ask.freely(f"{trouble} What should I do?")
    if not (wordings and (place := wordings[0].place) and clauses[0].variable == "at"):
        return ask.again(trouble)
    name, targets = error.objects[0], [str(each.target) for each in clauses]
    if error.code is ErrorCode.UNREACHABLE_GOAL:
        things = [each.thing for each in reading.wordings if each.place == place and each.thing]
        what = ask.quote((things[0][0], things[-1][1]))
        others = (each for each in ask.places if each not in targets)
        return ask.for_place(f"{trouble} Where should {what} go instead", place, others)
    # An object's id is narrower than any other words for it, and so wins.
    text = f"The {spoken(name)} is given two places. Which is it"
    return ask.for_place(text, (0, 0), targets, f"Put {name} into the {{}}.")
