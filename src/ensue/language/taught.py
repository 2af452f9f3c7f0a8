"""Finds the taught tasks that a request asks for by name, and leaves the rest to the grammar."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from ensue.language import english
from ensue.language.english import spoken
from ensue.language.questions import Asker
from ensue.model.taught import DONE, TaughtTask
from ensue.state.belief import is_object
from ensue.state.dialogue import Reading, Span, Wording
from ensue.state.task import Clause
from ensue.state.variables import Parameter

Word = tuple[str, Span]

_ARTICLES = {"the", "a", "an", "my", "our", "this", "that"}
_JOINTS = {",", ".", ";", "!", "?", "and", "then", "next", "finally", "afterwards", "also"}
_COURTESY = {"please", "could", "can", "would", "will", "you", "kindly", "now", "just", "go", "do"}
_COURTESY |= {"thanks", "thank", "for", "me", "hi", "hello", "hey", "robot", "ok", "okay"}
_ORDERING = {"before", "after", "until", "once", "when", "while", "first", "last", "beforehand"}
_ORDERING |= {"earlier", "prior", "instead", "or", "it"}
"""Words by which the rest of a request might bear on a taught task."""
_LONG = 5
"""A word of so many letters may have one of them wrong."""


@dataclass(frozen=True)
class _Mention:
    task: str
    first: int
    stop: int
    objects: tuple[str, ...]
    """The ids that follow the name, to say which objects are meant."""


def read_with_taught(
    ask: Asker, tasks: Mapping[str, TaughtTask], read: Callable[[Asker], Reading]
) -> Reading:
    """Each mention, and each stretch of other words, is a step of its own, in the order given.

    A name has to stand as a sentence of its own, so "do not heat the pot" never heats it.
    """
    words = list(english.scan(ask.request))
    if not (mentions := list(_mentions(words, tasks))):
        return read(ask)
    readings, done = [], 0
    for mention in [*mentions, None]:
        between = words[done : mention.first if mention else None]
        readings += _read_between(ask, between, bool(done), bool(mention), read)
        if mention:
            readings.append(_as_reading(mention, words, ask))
            done = mention.stop
    return _in_turn(readings)


def _mentions(words: list[Word], tasks: Mapping[str, TaughtTask]) -> Iterator[_Mention]:
    phrases = [
        (name, [word for word in english.split(phrase) if word not in _ARTICLES])
        for name, task in tasks.items()
        for phrase in (name, *task.phrases)
    ]
    texts, place = [text for text, _ in words], 0
    while place < len(words):
        found = [(*fit, name) for name, phrase in phrases if (fit := _match(texts, place, phrase))]
        if not found:
            place += 1
            continue
        stop, _, name = max(found)
        end = stop
        for index, text in enumerate(texts[stop:], stop):
            if not (is_object(text) or (text == "and" and index > stop)):
                break
            end = index + 1 if is_object(text) else end
        yield _Mention(name, place, end, tuple(filter(is_object, texts[stop:end])))
        place = end


def _match(texts: list[str], place: int, phrase: list[str]) -> tuple[int, int] | None:
    """Where a phrase that starts at a place ends, and how many of its words are spelt right."""
    exact = 0
    for index, wanted in enumerate(phrase):
        while index and place < len(texts) and texts[place] in _ARTICLES:
            place += 1
        if place == len(texts) or OSA.distance(texts[place], wanted) > (len(wanted) >= _LONG):
            return None
        exact, place = exact + (texts[place] == wanted), place + 1
    return (place, exact) if phrase and exact >= max(len(phrase) - 1, 1) else None


def _read_between(
    ask: Asker, words: list[Word], follows: bool, precedes: bool, read: Callable[[Asker], Reading]
) -> list[Reading]:
    """The words between two mentions, which a joint must part from each."""
    texts = [text for text, _ in words]
    for n, text in enumerate(texts):
        if texts[n : n + 2] == ["after", "that"]:
            texts[n] = texts[n + 1] = "then"
        elif text == "first" and not follows and set(texts[:n]) <= _JOINTS | _COURTESY:
            texts[n] = "then"
    slight = _JOINTS | _COURTESY
    own = [n for n, text in enumerate(texts) if text not in slight]
    if not own:
        return []
    joints = [n for n, text in enumerate(texts) if text in _JOINTS]
    start = max((n + 1 for n in joints if n < own[0]), default=None if follows else 0)
    stop = min((n for n in joints if n > own[-1]), default=None if precedes else len(words))
    if start is None or stop is None or _ORDERING.intersection(texts):
        span = words[own[0]][1][0], words[own[-1]][1][1]
        advice = "Name the steps in their order, with 'then' between them."
        raise ask.again(f"I cannot tell how {ask.quote(span)} bears on the taught task. {advice}")
    span = words[start][1][0], words[stop - 1][1][1]
    reading = read(replace(ask, scope=span))
    if not (reading.clauses or reading.facts) or {"not", "dont", "never"}.intersection(texts):
        raise ask.again(f"I do not see how {ask.quote(span)} goes with a taught task.")
    return [reading]


def _as_reading(mention: _Mention, words: list[Word], ask: Asker) -> Reading:
    tracks, roles = ask.situation.belief.tracks, ask.situation.domain.tasks[mention.task].roles
    for name in mention.objects:
        if name not in tracks or tracks[name].kind not in roles:
            raise ask.again(f"{name} has no part in '{spoken(mention.task)}'.")
    named = (
        [Parameter(role, n) for n in mention.objects if tracks[n].kind == role] for role in roles
    )
    casts = itertools.product(*filter(None, named))
    clauses = tuple(Clause(mention.task, True, DONE, where=cast) for cast in casts)
    end = words[mention.stop - 1][1][1]
    return Reading(clauses, (Wording(thing=(end, end)),) * len(clauses))


def _in_turn(readings: list[Reading]) -> Reading:
    whole, step = Reading(), 0
    for reading in readings:
        clauses = tuple(replace(each, step=each.step + step) for each in reading.clauses)
        step = max((each.step + 1 for each in clauses), default=step)
        whole = Reading(
            whole.clauses + clauses,
            whole.wordings + reading.wordings,
            whole.reasons + reading.reasons,
            whole.facts + reading.facts,
            whole.corrections + reading.corrections,
            whole.personal or reading.personal,
        )
    return whole
