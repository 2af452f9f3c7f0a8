"""How predictions, chances and graphs are scored."""

from collections.abc import Set
from typing import Any

import numpy as np

from ensue.bench import statistics
from ensue.bench.statistics import Figure
from ensue.state.geometry import Array
from ensue.world_model.experience import Table
from ensue.world_model.schema import Schema
from ensue.world_model.transition import Transition

_WORST = 10.0
"""Tolerances. So a thing that falls off the table does not decide a mean by itself."""
_BINS = 10


def errors(schema: Schema[Any, Any], model: Transition | None, table: Table) -> Array:
    """Of each row: the sum over all its variables, in tolerances. No model expects no change."""
    said = model.evaluate(table.own, table.others, table.present).changes if model else {}
    seen = *table.own_changes.T, *np.moveaxis(table.other_changes, -1, 0)
    total = np.zeros(len(table))
    for effect, true in zip(schema.effects, seen, strict=True):
        error = np.minimum(np.abs(said.get(effect.name, 0.0) - true) / effect.tolerance, _WORST)
        total += np.nansum(error.reshape(len(table), -1), axis=1)
    return total


def ratio(above: Array, below: Array, groups: Any) -> Figure:
    """Of the sums, with the interval of a bootstrap over the groups."""
    _, index = np.unique(groups, return_inverse=True)
    return statistics.ratio(*(np.bincount(index, each).tolist() for each in (above, below)))


def calibration(chance: Array, success: Array) -> Figure:
    """The expected calibration error, over ten bins of equal width."""
    if not len(chance):
        return Figure(None)
    bins = np.minimum((chance * _BINS).astype(int), _BINS - 1)
    return Figure(float(np.abs(np.bincount(bins, chance - success)).sum() / len(chance)))


def f1(found: Set[Any], true: Set[Any]) -> Figure:
    return Figure(2 * len(found & true) / (len(found) + len(true)) if found or true else None)
