"""Finds the taught tasks that a request asks for by name, and leaves the rest to the grammar."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from ensue.language import english
from ensue.language.english import STATES, Word, Words, listed, spoken
from ensue.language.lexicon import Lexicon
from ensue.language.mentions import JOINTS, SLIGHT, Mention, Tasks, mentions
from ensue.language.questions import Asker
from ensue.model.taught import DONE
from ensue.state.dialogue import Reading, Wording
from ensue.state.task import Clause
from ensue.state.variables import Parameter

_PAUSES = {",", ".", ";", "!", "and"}
_ORDERING = {"before", "after", "until", "once", "when", "while", "first", "last", "beforehand"}
_ORDERING |= {"earlier", "prior", "instead", "or", "it"}
"""Words by which the rest of a request might bear on a taught task."""
_RETRACTING = (*english.WORDS["no"], *english.WORDS["sorry"], *english.WORDS["instead"])
_ADVICE = "Name the steps in their order, with 'then' between them."


def read_with_taught(
    ask: Asker, tasks: Tasks, lexicon: Lexicon, read: Callable[[Asker], Reading]
) -> Reading:
    """Each mention, and each stretch of other words, is a step of its own, in the order given.

    A name has to stand as a sentence of its own, so "do not heat the pot" never heats it.
    """
    words = list(english.scan(ask.request))
    texts = tuple(text for text, _ in words)
    if not (found := list(mentions(texts, tasks, lexicon))):
        return read(ask)
    readings, done = [], 0
    for mention in [*found, None]:
        between = words[done : mention.first if mention else None]
        readings += _read_between(ask, between, bool(done), bool(mention), read)
        if mention:
            readings.append(_as_reading(mention, words, ask))
            done = mention.stop
    if readings[1:] and _is_put_off(texts):
        raise ask.again(f"I cannot tell what comes first. {_ADVICE}")
    return _in_turn(readings)


def _is_put_off(texts: Words) -> bool:
    """Whether what is said first is to be done later, as in "tidy up afterwards, and ..."."""
    opening = tuple(itertools.takewhile(lambda text: text not in _PAUSES, texts))
    ends = (opening[-len(each) :] == each for each in english.WORDS["then"] if opening != each)
    return texts[0] in ("finally", "lastly", "afterwards") or (opening != texts and any(ends))


def _read_between(
    ask: Asker, words: list[Word], follows: bool, precedes: bool, read: Callable[[Asker], Reading]
) -> list[Reading]:
    """The words between two mentions, which a joint must part from each."""
    texts = [text for text, _ in words]
    for n, text in enumerate(texts):
        if texts[n : n + 2] == ["after", "that"]:
            texts[n] = texts[n + 1] = "then"
        elif text == "first" and not follows and set(texts[:n]) <= SLIGHT:
            texts[n] = "then"
    own = [n for n, text in enumerate(texts) if text not in SLIGHT]
    if not own:
        return []
    joints = [n for n, text in enumerate(texts) if text in JOINTS]
    start = max((n + 1 for n in joints if n < own[0]), default=None if follows else 0)
    stop = min((n for n in joints if n > own[-1]), default=None if precedes else len(words))
    bearing = (*_RETRACTING, *(english.WORDS["first"] if follows else ()))
    bears = _ORDERING.intersection(texts) or english.mentions(tuple(texts), bearing)
    if start is None or stop is None or bears:
        span = words[own[0]][1][0], words[own[-1]][1][1]
        raise ask.again(f"I cannot tell how {ask.quote(span)} bears on the taught task. {_ADVICE}")
    span = words[start][1][0], words[stop - 1][1][1]
    reading = read(replace(ask, scope=span))
    is_denied = not {"not", "dont", "never"}.isdisjoint(texts)
    is_stated = not reading.clauses and _is_state(tuple(texts[own[0] :]))
    if not is_stated and (is_denied or not (reading.clauses or reading.facts)):
        raise ask.again(f"I do not see how {ask.quote(span)} goes with a taught task.")
    return [reading]


def _is_state(texts: Words) -> bool:
    """Whether each clause only tells how the speaker is, as "I am vegan" does."""
    for is_joint, group in itertools.groupby(texts, JOINTS.__contains__):
        clause = tuple(group)
        if is_joint or set(clause) <= SLIGHT:
            continue
        opener, *rest = english.chunks(clause, STATES["opening"])
        if opener not in STATES["opening"] or not rest:
            return False
        if english.mentions(clause[len(opener) :], (*STATES["barred"], *english.DOUBTS)):
            return False
    return "then" not in texts


def _as_reading(mention: Mention, words: list[Word], ask: Asker) -> Reading:
    task, *others = mention.tasks
    if others:
        names = listed((repr(spoken(each)) for each in mention.tasks), "and")
        raise ask.again(f"Those words ask for more than one taught task: {names}.")
    if mention.may_share:
        raise ask.again(f"I cannot tell if '{spoken(task)}' is the taught task there. {_ADVICE}")
    tracks, roles = ask.situation.belief.tracks, ask.situation.domain.tasks[task].roles
    for name in mention.objects:
        if name not in tracks or tracks[name].kind not in roles:
            raise ask.again(f"{name} has no part in '{spoken(task)}'.")
    named = (
        [Parameter(role, n) for n in mention.objects if tracks[n].kind == role] for role in roles
    )
    casts = itertools.product(*filter(None, named))
    clauses = tuple(Clause(task, True, DONE, where=cast) for cast in casts)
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
