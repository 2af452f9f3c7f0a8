"""Short ways round an obstacle in joint space, found with few collision checks."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ensue.motion.collisions import CollisionScene, coarse_to_fine
from ensue.state.geometry import Array

_ROOM = 0.06
"""Radians from a corner to a joint's limit, since the curve through it swings wide."""
_ROUNDS = ((1, 16, 0.3, 1.2), (1, 48, 1.0, 2.2), (2, 500, 1.0, 2.2))
"""A bow's corners, how many bows are drawn, and their least and greatest spread in radians."""
_SHARES = (1.4, 0.1)
"""Of the spread, for the first joint and the last, which moves the least out of the way."""
_TAUTER = 0.7
"""The share of its bend with which a bow that fits is tried first."""
_STEPS = 32


class Probes:
    """The places between the steps of like paths. Where one fails, the next is tested first."""

    def __init__(self, steps: int) -> None:
        self._order = [at for at in coarse_to_fine(steps) if at]

    def all(self, test: Callable[[int], bool]) -> bool:
        for rank, at in enumerate(self._order):
            if not test(at):
                self._order.insert(0, self._order.pop(rank))
                return False
        return True


def bows(
    scene: CollisionScene, rng: np.random.Generator, start: Array, goal: Array
) -> Iterator[list[Array]]:
    """Paths with corners drawn round the straight move, in each round the shortest first.

    Each is free at a few places, and has yet to be checked in full. One that fails there costs a
    check or two.
    """

    def is_free(postures: Array, at: int) -> bool:
        return scene.is_free(postures[at])

    limits = scene.lower + _ROOM, scene.upper - _ROOM
    probes, shares = Probes(_STEPS), np.linspace(*_SHARES, len(start))
    for corners, count, least, most in _ROUNDS:
        straight = np.linspace(start, goal, corners + 2)
        paths = np.tile(straight, (count, 1, 1))
        spreads = np.linspace(least, most, count)[:, None, None] * shares
        offsets = spreads * rng.normal(size=(count, corners, len(start)))
        paths[:, 1:-1] = np.clip(straight[1:-1] + offsets, *limits)
        lengths = np.linalg.norm(np.diff(paths, axis=1), axis=2).sum(axis=1)
        along = np.linspace(0, corners + 1, _STEPS + 1)[:, None]
        blend = np.maximum(1 - np.abs(along - np.arange(corners + 2)), 0)
        for path in paths[np.argsort(lengths)]:
            if probes.all(partial(is_free, blend @ path)):
                tauter = straight + _TAUTER * (path - straight)
                if probes.all(partial(is_free, blend @ tauter)):
                    yield list(tauter)
                yield list(path)
