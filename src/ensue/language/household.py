"""General knowledge of household things: the kinds and traits that a name suggests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import Any

import numpy as np
from scipy.special import softmax

from ensue.language.embeddings import embed
from ensue.language.english import Words
from ensue.model import files
from ensue.state.geometry import Array

_SHRINKAGE = 0.7
"""Of the spread within kinds, towards a sphere."""
_NEAR_KIND, _NEAR_THING = 18.0, 3.0
"""Log odds for each unit of cosine, to the centre of a listed thing's kind and to the thing."""
_AT_END, _WITHIN, _FURTHER_WORD, _PREFIX = 4.0, 1.4, 4.5, 8.0
"""Log odds for a listed thing by where its name stands in the phrase, which ends with its head."""
_ROOM = 2.0
_LONGEST_NAME = 6
_AFTER_HEAD = {"with", "for", "by", "from"}
_PACKAGES = {"bottle", "box", "can", "carton", "jar", "pack", "packet", "set", "tin", "tub"}
"""A cracker box is sorted as crackers are."""
_ENDINGS = (
    (re.compile(r"(?<=\w\w[^s])s$"), ""),
    (re.compile(r"(ch|sh|ss|x|o)e$"), r"\1"),
    (re.compile(r"(?<=\w\w)ie$"), "y"),
    (re.compile(r"[fv]e$"), "f"),
)


def _stem(word: str) -> str:
    """The same for a singular and its plural, though not always a word."""
    for ending, stem in _ENDINGS:
        word = ending.sub(stem, word)
    return word


def words(phrase: str) -> Words:
    bare = re.sub(r"['\u2019]s\b", "", files.fold(phrase).replace("_", " "))
    return tuple(map(_stem, re.findall(r"\d+|[^\W\d]+", bare)))


def _spans(phrase: Words) -> Iterator[tuple[Words, int]]:
    """Each run of words, and how many words follow it."""
    for start in range(len(phrase)):
        for end in range(start + 1, min(len(phrase), start + _LONGEST_NAME) + 1):
            yield phrase[start:end], len(phrase) - end


def _split(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _listed(tree: dict[str, Any], above: Words = ()) -> Iterator[tuple[str, Words]]:
    """Each thing, with its kinds from the widest to the narrowest."""
    for kind, below in tree.items():
        if isinstance(below, dict):
            yield from _listed(below, (*above, kind))
        else:
            yield from ((thing, (*above, kind)) for thing in _split(below))


def _unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


class Household:
    """The files in ``data/household``, with a classifier fitted to the things that they list."""

    def __init__(self) -> None:
        folder = files.DATA / "household"
        listed = list(_listed(files.read(folder / "kinds.yaml")["kinds"]))
        self.kinds = list(dict.fromkeys(kind for _, kinds in listed for kind in kinds))
        self._of_kind = np.array([[k in kinds for k in self.kinds] for _, kinds in listed], float)
        self._names: dict[Words, list[int]] = defaultdict(list)
        self._prefixes: dict[Words, list[int]] = defaultdict(list)
        for row, (thing, _) in enumerate(listed):
            (self._prefixes if thing.endswith("*") else self._names)[words(thing)].append(row)
        self._kind_names = {words(kind): column for column, kind in enumerate(self.kinds)}
        self._read_traits(files.read(folder / "traits.yaml")["traits"], listed)

        _, self._leaf = np.unique([kinds[-1] for _, kinds in listed], return_inverse=True)
        self._fit(embed([thing.removesuffix(" *") for thing, _ in listed]))
        # A kind with a long list is more common than one with a short list, but not in proportion.
        common = softmax(-0.5 * np.log(np.bincount(self._leaf))[self._leaf])
        self.kind_share: Array = common @ self._of_kind
        """The share of all things that are of each kind."""
        self.trait_share: Array = common @ self._of_trait
        self.both_share: Array = (self._of_kind.T * common) @ self._of_trait
        """By kind and trait."""

    def _read_traits(self, respects: dict[str, Any], listed: list[tuple[str, Words]]) -> None:
        traits = {name: trait for group in respects.values() for name, trait in group.items()}
        self.traits = list(traits)
        self.respects: Array = np.array(
            [[name in group for group in respects.values()] for name in traits], float
        )
        """By trait and respect, such as colour: whether the trait is one of that respect."""
        self._marks = [set(map(words, _split(each.get("words", "")))) for each in traits.values()]
        holders = [set(_split(each.get("things", ""))) for each in traits.values()]
        if stray := set().union(*holders) - {*self.kinds, *(thing for thing, _ in listed)}:
            raise files.InputError(f"traits.yaml: not in kinds.yaml: {', '.join(sorted(stray))}")
        names = [{thing, *kinds} for thing, kinds in listed]
        self._of_trait = np.array([[bool(n & each) for each in holders] for n in names], float)

    def _fit(self, vectors: Array) -> None:
        """Linear discriminant analysis: play down whatever varies within a kind."""
        members = np.eye(self._leaf.max() + 1)[self._leaf].T
        centres = members @ vectors / members.sum(axis=1, keepdims=True)
        spread, axes = np.linalg.eigh(np.cov((vectors - centres[self._leaf]).T))
        self._origin = vectors.mean(axis=0)
        self._axes = axes / np.sqrt(spread + _SHRINKAGE * spread.mean())
        self._points = _unit((vectors - self._origin) @ self._axes)
        self._centres = _unit(members @ self._points)

    def locate(self, phrases: Sequence[str]) -> Array:
        """Unit vectors, in which things of one kind lie close."""
        return _unit((embed(phrases) - self._origin) @ self._axes)

    def _named(self, phrase: Words) -> Array:
        """Log odds for each listed thing, from the words alone."""
        if phrase not in self._names:
            phrase = tuple(takewhile(lambda word: word not in _AFTER_HEAD, phrase))
            phrase = tuple(word for word in phrase if not word.isdecimal())
        odds = np.zeros(len(self._leaf))
        for span, following in _spans(phrase):
            extent = _FURTHER_WORD * (len(span) - 1)
            at_end = following <= (phrase[-1] in _PACKAGES)
            odds[self._names.get(span, [])] = extent + (_AT_END if at_end else _WITHIN)
            if following:
                odds[self._prefixes.get(span, [])] = _PREFIX
        return odds

    def classify(self, phrases: Sequence[Words], points: Array, room: Array) -> tuple[Array, Array]:
        """The chance that each phrase is of each kind, and that it has each trait.

        ``points`` locates the phrases, and ``room`` the room that they are in.
        """
        near = ((_NEAR_KIND * points + _ROOM * room) @ self._centres.T)[:, self._leaf]
        near += _NEAR_THING * points @ self._points.T
        likeness = softmax(near + [self._named(phrase) for phrase in phrases], axis=1)
        for row, phrase in enumerate(phrases):
            if phrase in self._kind_names:  # "Toys" are any of the toys.
                members = self._of_kind[:, self._kind_names[phrase]]
                likeness[row] = members / members.sum()
        spans = [{span for span, _ in _spans(phrase)} for phrase in phrases]
        said = np.array([[bool(each & marks) for marks in self._marks] for each in spans], float)
        settled = said @ self.respects @ self.respects.T > 0
        return likeness @ self._of_kind, np.where(settled, said, likeness @ self._of_trait)


@cache
def household() -> Household:
    """Built on first use, which embeds every listed thing."""
    return Household()
