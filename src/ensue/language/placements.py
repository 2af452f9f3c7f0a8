"""Where things belong, from a few examples of where other things went."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ensue.language.embeddings import embed


@dataclass(frozen=True)
class Guess:
    place: str
    like: str
    """The example that the guess rests on."""
    sure: bool
    """False where it is better to ask than to act."""


def generalise(
    examples: Sequence[tuple[str, str]], things: Sequence[str], room: str = ""
) -> list[Guess]:
    """A guess for each thing. ``examples`` are (thing, place) in plain words, one at least."""
    if not examples:
        raise ValueError("there is no example to generalise from")
    vectors = embed([*(thing for thing, _ in examples), *things])
    guesses = []
    for likeness in vectors[len(examples) :] @ vectors[: len(examples)].T:
        like, place = examples[int(np.argmax(likeness))]
        rival = max(
            (v for v, e in zip(likeness, examples, strict=True) if e[1] != place), default=0
        )
        guesses.append(Guess(place, like, bool(likeness.max() > max(0.35, rival + 0.05))))
    return guesses
