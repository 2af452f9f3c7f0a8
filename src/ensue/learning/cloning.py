"""Trains a small policy on the demonstrated paths, in the frame of the object that they lead to.

Five paths cover little, so each is bent to other starts and ends, and states beside it are given
the action that leads back onto it.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike

from ensue.learning.paths import bends_of
from ensue.state.geometry import Array
from ensue.tools.policies import FEATURES, STEP, ClonedPolicy, features

_WIDTH = 64
_SAMPLES, _BATCH, _ROUNDS = 60_000, 256, 2500
_KNOTS = 40


def clone(paths: Sequence[Array], free: ArrayLike, seed: int = 0) -> dict[str, Array]:
    """The weights of a ``ClonedPolicy``. Along the ``free`` axes, any way may be asked."""
    chords = np.array([path[-1] - path[0] for path in paths])
    span = max(float(np.linalg.norm(chords, axis=1).mean()), STEP)
    remaining, travelled, moves = _examples(paths, chords, span, free, np.random.default_rng(seed))
    inputs = torch.tensor(features(remaining, travelled, span), dtype=torch.float32)
    return ClonedPolicy.stored(fit(inputs, torch.tensor(moves / STEP).float(), seed), span)


def fit(inputs: torch.Tensor, outputs: torch.Tensor, seed: int) -> dict[str, Array]:
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = torch.nn.Sequential(
            torch.nn.Linear(FEATURES, _WIDTH),
            torch.nn.Tanh(),
            torch.nn.Linear(_WIDTH, _WIDTH),
            torch.nn.Tanh(),
            torch.nn.Linear(_WIDTH, 3),
        )
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, _ROUNDS)
        for batch in torch.randint(len(inputs), (_ROUNDS, _BATCH)):
            optimiser.zero_grad()
            torch.nn.functional.smooth_l1_loss(
                network(inputs[batch]), outputs[batch], beta=0.1
            ).backward()
            optimiser.step()
            schedule.step()
    return {name: values.numpy() for name, values in network.state_dict().items()}


def _examples(
    paths: Sequence[Array], chords: Array, span: float, free: ArrayLike, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """States, as the way remaining and the way travelled, and the move to make in each."""
    shown = rng.integers(len(paths), size=_SAMPLES)
    like = chords[shown] + rng.normal(size=(_SAMPLES, 3)) * (chords.std(axis=0) + STEP / 5)
    # After a slip or a miss, what is left may be of any length and in any direction.
    other = np.where(free, rng.uniform(-1.3, 1.3, (_SAMPLES, 3)) * span, like)
    other *= np.where(free, rng.uniform(0.05, 1, (_SAMPLES, 1)), 1)
    chord = np.where(rng.random((_SAMPLES, 1)) < 0.6, like, other)
    length = np.linalg.norm(chord, axis=1, keepdims=True)
    bends = np.array([np.pad(bends_of(path, _KNOTS - 1), ((1, 1), (0, 0))) for path in paths])
    curves = np.linspace(0, 1, _KNOTS + 1)[:, None] * chord[:, None]
    curves += bends[shown] * np.minimum(length / span, 1)[..., None]
    along = np.linalg.norm(np.diff(curves, axis=1), axis=2).sum(axis=1)

    def at(share: Array) -> Array:
        knot = np.clip(share, 0, 1 - 1e-9) * _KNOTS
        low, rows = knot.astype(int), np.arange(_SAMPLES)
        return curves[rows, low] + (knot - low)[:, None] * (
            curves[rows, low + 1] - curves[rows, low]
        )

    share = rng.uniform(-0.05, 1.25, _SAMPLES).clip(0, 1)
    here = at(share) + rng.normal(size=(_SAMPLES, 3)) * rng.uniform(0, STEP / 2, (_SAMPLES, 1))
    move = at(share + STEP / along) - here
    move *= STEP / np.maximum(np.linalg.norm(move, axis=1, keepdims=True), STEP)
    return chord - here, here, move
