"""What the model knows of one kind of action: its causes and effects, questions and answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ensue.model.files import InputError
from ensue.state.geometry import Array

Columns = Mapping[str, Array]
Edge = tuple[str, str]
"""A cause, and an output that depends on it."""
SUCCESS = "success"
"""Stands first among the effects in a graph."""


class Refusal(StrEnum):
    UNKNOWN_ACTION = "unknown_action"
    UNKNOWN_VARIABLE = "unknown_variable"
    MISSING_VARIABLE = "missing_variable"
    NOT_FINITE = "not_finite"
    TOO_MANY = "too_many"
    WRONG_SHAPE = "wrong_shape"
    WRONG_WEIGHTS = "wrong_weights"


class ModelError(InputError):
    def __init__(self, code: Refusal, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Feature:
    """One input, and the causal variables of which it is a function."""

    name: str
    of: tuple[str, ...]
    odd: bool = False
    """It changes its sign in a mirror image of the scene."""


@dataclass(frozen=True)
class Effect:
    """The change of one variable."""

    name: str
    unit: str
    tolerance: float
    """A change of this much matters. Errors are counted in it."""
    odd: bool = False


@dataclass(frozen=True)
class Change:
    """What one action did, or is expected to do. What was not observed is left out, or None."""

    success: float
    """1 or 0 if it was seen, and else a chance."""
    own: dict[str, float] = field(default_factory=dict)
    others: dict[str, tuple[float | None, ...]] = field(default_factory=dict)
    """For each of the other objects, in the order of the state."""


@dataclass(frozen=True, eq=False)
class Query:
    action: str
    own: Columns
    """Each feature of the handled thing, the action and the setting, for every candidate."""
    others: Columns = field(default_factory=dict)
    """Each feature of the other objects: candidates x objects."""


@dataclass(frozen=True, eq=False)
class Prediction:
    chance: Array
    """For each candidate, that its stage succeeds."""
    doubt: Array
    """The standard deviation of that chance within the ensemble."""
    familiar: NDArray[np.bool_]
    """Where it is false the model abstains, and the rest is not to be relied on."""
    changes: Columns
    """Of each effect: for every candidate, or candidates x objects."""
    spreads: Columns
    """The absolute error to be expected of each of those."""

    def change(self, candidate: int) -> Change:
        rows = {name: each[candidate] for name, each in self.changes.items()}
        return Change(
            float(self.chance[candidate]),
            {name: float(each) for name, each in rows.items() if not np.ndim(each)},
            {name: tuple(each.tolist()) for name, each in rows.items() if np.ndim(each)},
        )


@dataclass(frozen=True)
class Schema[S, C]:
    action: str
    state: type[S]
    candidate: type[C]
    """Both are dataclasses that ``ensue.state.stored`` can write."""
    encode: Callable[[S, Sequence[C]], tuple[Columns, Columns]]
    """Gives a query's ``own`` and ``others``."""
    advance: Callable[[S, C, Change], S]
    """Gives the state after an action."""
    own: tuple[Feature, ...]
    own_effects: tuple[Effect, ...]
    others: tuple[Feature, ...] = ()
    other_effects: tuple[Effect, ...] = ()
    symmetric: bool = False
    """Whether the mirror image of an experience is one too."""
    price: float | None = None
    decay: float | None = None
    """What an edge must explain to stay, and the decay of weights, if not the trainer's usual."""

    def query(self, state: S, candidates: Sequence[C]) -> Query:
        return Query(self.action, *self.encode(state, candidates))

    @cached_property
    def causes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.features for name in each.of))

    @property
    def features(self) -> tuple[Feature, ...]:
        return *self.own, *self.others

    @property
    def effects(self) -> tuple[Effect, ...]:
        return *self.own_effects, *self.other_effects

    @property
    def outputs(self) -> tuple[str, ...]:
        return SUCCESS, *(each.name for each in self.effects)

    @property
    def signature(self) -> str:
        """Weights suit a schema only if this is the same."""
        return repr((self.action, self.own, self.others, self.own_effects, self.other_effects))
