"""The ``tamp`` suite: its scenes, and the figures that are made of its trials."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ensue.bench.batch import Row

SCENES = (
    *("K1", "K2", "K3", "G1", "G2", "G3"),
    *("RK0", "RK1", "RK2", "RK3", "RK4", "RK3-n2", "RK3-n3", "RK1-w1", "RK1-w2"),
    *("RG0", "RG1", "RG1-n1", "RG2", "RG3"),
)


@dataclass(frozen=True)
class Figure:
    value: float | None
    """None if no trial bears on it."""
    interval: tuple[float, float] | None = None
    """95% confidence."""


def _share(outcomes: Sequence[bool]) -> Figure:
    """With Wilson's interval."""
    if not outcomes:
        return Figure(None)
    low, high = stats.binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return Figure(sum(outcomes) / len(outcomes), (float(low), float(high)))


def _mean(values: Sequence[float]) -> Figure:
    """With a percentile bootstrap's interval."""
    means = np.random.default_rng(0).choice(values, (2000, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return Figure(float(np.mean(values)), (float(low), float(high)))


def _is_right(row: Row) -> bool:
    return bool(row["truth"] and row["truth"]["success"])


def figures(rows: Sequence[Row]) -> dict[str, Figure]:
    truths = [row["truth"] or {"pgc": 0.0, "bystanders": {}} for row in rows]
    return {
        "tsr": _share([_is_right(row) for row in rows]),
        "pgc": _mean([truth["pgc"] for truth in truths]),
        "inh": _share([right for truth in truths for right in truth["bystanders"].values()]),
        "false_claims": Figure(sum(row["success"] and not _is_right(row) for row in rows)),
        "model_calls": _mean([row["model_calls"] for row in rows]),
        "replans": _mean(
            [max(0, sum(e["kind"] == "plan" for e in row["events"]) - 1) for row in rows]
        ),
        "planner_s": _mean([row["planner_s"] for row in rows]),
        "trial_wall_s": _mean([row["wall_s"] for row in rows]),
    }


def by_scene(rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["trial"]["scene"]].append(row)
    return grouped


def _cause(row: Row) -> str:
    if row["truth"] and row["truth"]["violations"]:
        return "a rule was broken"
    if row["success"]:
        return "success was claimed wrongly"
    faults = Counter(f"{e['level']} {e['code']}" for e in row["events"] if e["kind"] == "failure")
    return f"{row['error']} ({faults.most_common(1)[0][0]})" if faults else row["error"]


def failures(rows: Sequence[Row]) -> dict[str, list[str]]:
    """The failed trials, by cause."""
    causes = defaultdict(list)
    for row in rows:
        if not _is_right(row):
            causes[_cause(row)].append(f"{row['trial']['scene']}/{row['trial']['seed']}")
    return dict(sorted(causes.items(), key=lambda item: -len(item[1])))
