"""Figures, with their confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ensue.bench.batch import Row

LEAST_FAILURES = 30
"""A ratio of failures means little with fewer than this in its baseline."""


@dataclass(frozen=True)
class Figure:
    value: float | None
    """None if no trial bears on it."""
    interval: tuple[float, float] | None = None
    """95% confidence."""


def share(outcomes: Sequence[bool]) -> Figure:
    """With Wilson's interval."""
    if not outcomes:
        return Figure(None)
    low, high = stats.binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return Figure(sum(outcomes) / len(outcomes), (float(low), float(high)))


def mean(values: Sequence[float]) -> Figure:
    """With a percentile bootstrap's interval."""
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return Figure(float(np.mean(values)), (float(low), float(high)))


def ratio(above: Sequence[float], below: Sequence[float]) -> Figure:
    """Of the sums of paired values, with a percentile bootstrap's interval."""
    drawn = np.random.default_rng(0).integers(len(above), size=(2000, len(above)))
    ratios = np.take(above, drawn).sum(axis=1) / np.take(below, drawn).sum(axis=1).clip(1e-12)
    low, high = np.percentile(ratios, [2.5, 97.5])
    return Figure(sum(above) / sum(below), (float(low), float(high)))


def is_right(row: Row) -> bool:
    return bool(row["truth"] and row["truth"]["success"])
