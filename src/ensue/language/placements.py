"""Where things belong, from a few examples of where other things went.

Each example is taken to follow a rule, such as "fruit", "wooden" or "dirty clothes". A rule is
likely as far as it is narrow, covers the other things in the same place, and leaves out those in
other places. A thing goes where the likely rules cover it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ensue.language.english import Words
from ensue.language.household import Household, household, words
from ensue.state.geometry import Array

_DIVIDED = ("clothes", "shirts", "footwear", "linens", "toys", "food", "drinks", "kitchenware")
"""The kinds that a rule may divide by a trait."""
_TRAIT_PRIOR, _DIVISION_PRIOR, _WORD_PRIOR = 0.42, 0.05, 0.003
"""Against 1 for all kinds together: for all traits, all divided kinds, and each word."""
_RARE = 0.02
"""The share of things that a word covers, and the least that a trait does."""
_NARROWNESS = 0.8
"""How much a narrow rule is favoured. At 1, things would be drawn evenly from their rule."""
_SLIP = 0.024
"""The chance that a thing follows no rule."""
_SAME_RULE = 0.83
"""The chance that two things in one place follow the same rule."""
_EXCEPTION = 0.12
"""The chance that a thing which a rule covers is elsewhere, as shirts from other clothes."""
_SAME_RESPECT = 15.0
"""How much likelier one place is sorted by colour, say, if another is."""
_UNPLACED = 0.33
"""The weight of a thing whose place is only guessed, against an example's."""
_RULES, _LIKENESS, _PLACE_NAME = 1.5, 4.0, 2.0
"""Weights in a place's log odds: the rules, and the cosines to its examples and to its name."""
_ROUNDS = 3
_SURE_CHANCE, _SURE_SUPPORT = 0.9, 3.0
"""For a sure guess: the least chance of its place, and the least support from an example."""


@dataclass(frozen=True)
class Guess:
    place: str
    like: str
    """The example that the guess rests on. Empty for a place that has none."""
    sure: bool
    """False where it is better to ask than to act: a near tie, or a thing unlike every example."""


@dataclass(frozen=True)
class _Rules:
    prior: Array
    covers: Array
    """By thing and rule: the chance that the rule covers the thing."""
    fit: Array
    """By thing and rule: how much likelier the thing is under the rule than at random."""
    respects: Array
    """By rule and respect: whether the rule sorts in that respect."""


def _rules(known: Household, phrases: list[Words], kinds: Array, traits: Array) -> _Rules:
    divided = [known.kinds.index(kind) for kind in _DIVIDED]
    both = (kinds[:, divided, None] * traits[:, None]).reshape(len(phrases), -1)
    both_share = (known.both_share[divided] + 0.2 * known.kind_share[divided, None]).ravel()
    used = sorted(set().union(*phrases))
    worded = np.array([[word in phrase for word in used] for phrase in phrases], float)
    covers = np.hstack([kinds, traits, both, worded])
    share = np.r_[known.kind_share, known.trait_share + _RARE, both_share, [_RARE] * len(used)]
    prior = np.r_[
        softmax(0.5 * np.log(known.kind_share)),
        [_TRAIT_PRIOR / len(known.traits)] * len(known.traits),
        [_DIVISION_PRIOR / len(both_share)] * len(both_share),
        [_WORD_PRIOR] * len(used),
    ]
    repeats = 1 + len(divided)
    respects = np.pad(
        np.tile(known.respects, (repeats, 1)), ((len(known.kinds), len(used)), (0, 0))
    )
    fit = (1 - _SLIP) * covers / share**_NARROWNESS + _SLIP
    return _Rules(prior / prior.sum(), covers, fit, respects)


def _relative(log: Array) -> Array:
    """Each row against its greatest entry, and never so small that a product of two vanishes."""
    return np.exp(np.maximum(log - log.max(axis=1, keepdims=True), -300))


class _Sorting:
    """Beliefs about the rule behind each example, and about the place of each other thing."""

    def __init__(self, rules: _Rules, homes: Array) -> None:
        """``homes`` says, by example and place, whether it is there. Examples come first."""
        self._rules, self._homes, self._count = rules, homes, len(homes)
        self._fit = rules.fit / (rules.fit @ rules.prior)[:, None]
        self._together = _SAME_RULE * self._fit + 1 - _SAME_RULE
        self._apart = 1 - (1 - _EXCEPTION) * rules.covers
        self._respects = np.zeros((homes.shape[1], rules.respects.shape[1]))

    def support(self, chances: Array | None) -> Array:
        """By thing and example: how much better the example's rule fits the thing than any rule.

        ``chances`` is the last round's belief, by thing and place. Each thing is judged with the
        others as further, weaker examples.
        """
        count, rules = self._count, self._rules
        fit = self._fit[count:]
        support, earlier = np.zeros((len(fit), count)), self._respects.copy()
        for place in np.flatnonzero(self._homes.any(axis=0)):
            here = self._homes[:, place] > 0
            elsewhere = rules.respects @ (earlier.sum(axis=0) - earlier[place])
            each = np.log(np.where(here[:, None], self._together[:count], self._apart[:count]))
            log = np.log(rules.prior * (1 + _SAME_RESPECT * elsewhere)) + each.sum(axis=0)
            behind = softmax(log - each[here] + np.log(self._fit[:count][here]), axis=1)
            others = np.ones_like(fit)
            if chances is not None:
                there = chances[:, [place]]
                each = np.log(there * self._together[count:] + (1 - there) * self._apart[count:])
                others = _relative(_UNPLACED * (each.sum(axis=0) - each))
            support[:, here] = (others * fit) @ behind.T / (others @ behind.T)
            self._respects[place] = behind.mean(axis=0) @ rules.respects
        return support


def generalise(
    examples: Sequence[tuple[str, str]],
    things: Sequence[str],
    room: str = "",
    *,
    places: Sequence[str] = (),
) -> list[Guess]:
    """A guess for each thing, whatever their order.

    ``examples`` are (thing, place) in plain words, one at least. A thing that is among them goes
    where it went last. ``places`` may add places with no example, which get what fits nowhere else.
    """
    if not examples:
        raise ValueError("there is no example to generalise from")
    if not things:
        return []
    taught = {words(thing): (thing, place) for thing, place in examples}
    names, went = zip(*taught.values(), strict=True)
    asked, count = sorted(set(things)), len(taught)
    places = sorted({*went, *places})
    homes = np.array([[place == home for place in places] for home in went], float)

    known, phrases = household(), [*taught, *map(words, asked)]
    points = known.locate([*names, *asked, *places, room])
    points, labels, setting = np.split(points, [len(phrases), -1])
    kinds, traits = known.classify(phrases, points, setting * bool(room))
    sorting = _Sorting(_rules(known, phrases, kinds, traits), homes)

    likeness = points[count:] @ points[:count].T @ homes / np.maximum(homes.sum(axis=0), 1)
    hints = _LIKENESS * likeness + _PLACE_NAME * points[count:] @ labels.T
    chances = None
    for _ in range(_ROUNDS):
        support = sorting.support(chances)
        chances = softmax(_RULES * np.log(support @ homes + ~homes.any(axis=0)) + hints, axis=1)
    assert chances is not None

    guesses = {}
    for row, thing in enumerate(asked):
        best = int(chances[row].argmax())
        backing = support[row] * homes[:, best]
        if same := taught.get(words(thing)):
            guesses[thing] = Guess(same[1], same[0], True)
        elif backing.any():
            like = int(backing.argmax())
            sure = bool(chances[row, best] >= _SURE_CHANCE and backing[like] >= _SURE_SUPPORT)
            guesses[thing] = Guess(places[best], names[like], sure)
        else:
            guesses[thing] = Guess(places[best], "", False)
    return [guesses[thing] for thing in things]
