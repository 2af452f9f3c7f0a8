"""The ``tamp`` suite: its scenes, and the figures that are made of its trials."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ensue.bench.batch import Row
from ensue.bench.statistics import Figure, is_right, mean, share

SCENES = (
    *("K1", "K2", "K3", "G1", "G2", "G3"),
    *("RK0", "RK1", "RK2", "RK3", "RK4", "RK3-n2", "RK3-n3", "RK1-w1", "RK1-w2"),
    *("RG0", "RG1", "RG1-n1", "RG2", "RG3"),
)


def _replans(row: Row) -> tuple[int, int]:
    """How many plans followed a discovery, and how many anything else, such as a rejected plan."""
    plans = [each for each in row["events"] if each["kind"] == "plan" or each["level"] == "L1"]
    discoveries = sum(each["kind"] == "plan" and bool(each["evidence"]) for each in plans[1:])
    return discoveries, len(plans[1:]) - discoveries


def figures(rows: Sequence[Row]) -> dict[str, Figure]:
    truths = [row["truth"] or {"pgc": 0.0, "bystanders": {}} for row in rows]
    replans = list(map(_replans, rows))
    return {
        "tsr": share([is_right(row) for row in rows]),
        "pgc": mean([truth["pgc"] for truth in truths]),
        "inh": share([right for truth in truths for right in truth["bystanders"].values()]),
        "false_claims": Figure(sum(row["success"] and not is_right(row) for row in rows)),
        "model_calls": mean([row["model_calls"] for row in rows]),
        "replans": mean([sum(each) for each in replans]),
        "discovery_replans": mean([each[0] for each in replans]),
        "failure_replans": mean([each[1] for each in replans]),
        "planner_s": mean([row["planner_s"] for row in rows]),
        "trial_wall_s": mean([row["wall_s"] for row in rows]),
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
    failed = (each for each in row["events"] if each["kind"] == "failure")
    faults = Counter(f"{each['level'] or ''} {each['code']}".strip() for each in failed)
    return f"{row['error']} ({faults.most_common(1)[0][0]})" if faults else row["error"]


def failures(rows: Sequence[Row]) -> dict[str, list[str]]:
    """The failed trials, by cause."""
    causes = defaultdict(list)
    for row in rows:
        if not (is_right(row) and row["success"]):
            causes[_cause(row)].append(f"{row['trial']['scene']}/{row['trial']['seed']}")
    return dict(sorted(causes.items(), key=lambda item: -len(item[1])))
