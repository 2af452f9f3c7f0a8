"""Policies: tools that choose each next move from where the hand is, within fixed limits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ensue.state.calls import Fault, ToolError
from ensue.state.geometry import Array

STEP = 0.01
"""The furthest, in metres, that one action takes the hand."""
ARRIVED = 0.0008
"""A policy whose action is shorter than this has finished."""
FEATURES = 12
_FORMAT = 1


class Policy(Protocol):
    def act(self, remaining: Array, travelled: Array) -> Array:
        """The hand's next move, from the way to go and the way come, in the object's frame."""


def features(remaining: Array, travelled: Array, span: float) -> Array:
    """Each way both coarsely, against the usual length of the motion, and finely."""
    ways = np.concatenate([remaining, travelled], axis=-1)
    return np.concatenate([ways / span, np.tanh(ways / STEP)], axis=-1)


class ClonedPolicy:
    """The network that ``learning.cloning`` trains. NumPy runs it, so no node waits for PyTorch."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        if weights["format"] != _FORMAT:
            raise ValueError(f"it has format {weights['format']}, and this release {_FORMAT}")
        self._span = float(weights["span"])
        self._layers = [(weights[f"{n}.weight"].T, weights[f"{n}.bias"]) for n in (0, 2, 4)]
        if not np.isfinite(self.act(np.zeros(3), np.zeros(3))).all():
            raise ValueError("some of its weights are not numbers")

    @staticmethod
    def stored(layers: Mapping[str, Array], span: float) -> dict[str, Array]:
        return {**layers, "span": np.array(span), "format": np.array(_FORMAT)}

    @classmethod
    def load(cls, path: Path) -> "ClonedPolicy":
        try:
            return cls(load_file(path))
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise ToolError(Fault.BAD_CALL, f"{path} holds no policy: {error}") from None

    def act(self, remaining: Array, travelled: Array) -> Array:
        signal = features(remaining, travelled, self._span)
        for weight, bias in self._layers[:-1]:
            signal = np.tanh(signal @ weight + bias)
        weight, bias = self._layers[-1]
        return STEP * (signal @ weight + bias)


@dataclass(frozen=True, eq=False)
class Course:
    """A move in contact, in the object's frame, and the box that no policy may take it out of."""

    start: Array
    end: Array
    room: float
    """How far beside and above the two the box reaches. It does not reach below them."""
    meeting: float = math.inf
    """But for this height, at which the hand meets the object, if that is lower."""

    def clamp(self, point: Array) -> Array:
        low = np.minimum(self.start, self.end) - (self.room, self.room, 0.0)
        low[2] = min(low[2], self.meeting)
        return np.clip(point, low, np.maximum(self.start, self.end) + self.room)

    def ahead(self, policy: Policy, here: Array, steps: int) -> list[Array]:
        """Where a policy's next few actions lead from a point; nowhere if it has finished."""
        points = [here]
        for _ in range(steps):
            move = policy.act(self.end - points[-1], points[-1] - self.start)
            there = self.clamp(points[-1] + move * STEP / max(math.hypot(*move), STEP))
            if not math.dist(there, points[-1]) >= ARRIVED:
                break
            points.append(there)
        return points[1:]

    def along(self, wanted: Sequence[Array], here: Array, most: float) -> list[Array]:
        """The part of a way that may be gone from a point: within the box, for at most so many
        metres, and no further than level with the end. Nowhere once that has been reached.
        """
        points, way = [here], self.end - self.start
        for index, point in enumerate(map(self.clamp, wanted), 1):
            if (self.end - points[-1]) @ way <= ARRIVED * math.hypot(*way) or most < ARRIVED:
                break
            move = point - points[-1]
            if (length := math.hypot(*move)) >= (ARRIVED if index == len(wanted) else STEP / 2):
                share = min(1.0, most / length)
                if move @ way > 0:
                    share = min(share, float((self.end - points[-1]) @ way / (move @ way)))
                points.append(points[-1] + share * move)
                most -= share * length
        return points[1:]
