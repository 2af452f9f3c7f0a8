"""The ``disturbance`` suite: Ensue and the baseline on the same upsets, and harmless ones."""

from collections.abc import Sequence

from ensue.bench.batch import Row
from ensue.bench.statistics import LEAST_FAILURES, Figure, is_right, share
from ensue.bench.trial import Trial

TRIALS = 220
_HARMLESS_SHARE = 4


def trials(first: int, count: int, segmenter: str, sim: str) -> list[Trial]:
    """Every fourth scene is a grill. The baseline runs in MuJoCo only."""

    def scene(sort: str, seed: int) -> str:
        return f"{sort}-{'grill' if seed % 4 == 3 else 'kitchen'}"

    seeds = range(first, first + count)
    upset = [
        Trial(scene("disturbed", seed), seed, segmenter=segmenter, without=without)
        for seed in seeds
        for without in ((None, "executive") if sim == "mujoco" else (None,))
    ]
    calm = seeds[: -(-count // _HARMLESS_SHARE)]
    return upset + [Trial(scene("distracted", seed), seed, segmenter=segmenter) for seed in calm]


def _recovers(row: Row) -> bool:
    """Whether anything was set off but the first plan and the stages in it."""
    kinds = [event["kind"] for event in row["events"]]
    return kinds.count("plan") > 1 or bool({"recovery", "disturbance", "failure"} & set(kinds))


def groups(rows: Sequence[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """Ensue's trials in which something fired, the baseline's on those seeds, and the harmless."""
    own = [row for row in rows if not row["trial"]["without"]]
    fired = [row for row in own if not row["truth"] or row["truth"]["disturbances_fired"]]
    upset = [row for row in fired if row["trial"]["scene"].startswith("disturbed")]
    seeds = {row["trial"]["seed"] for row in upset}
    plain = [row for row in rows if row["trial"]["without"] and row["trial"]["seed"] in seeds]
    return upset, plain, [row for row in fired if row not in upset]


def figures(rows: Sequence[Row]) -> dict[str, Figure]:
    upset, plain, calm = groups(rows)
    recovered = [row["success"] and is_right(row) for row in upset]
    failed = sum(not is_right(row) for row in plain)
    ratio = recovered.count(False) / failed if failed >= LEAST_FAILURES else None
    return {
        "recovery_rate": share(recovered),
        "needless_recovery_rate": share([_recovers(row) for row in calm]),
        "false_claims": Figure(sum(row["success"] and not is_right(row) for row in upset + calm)),
        "baseline_recovery_rate": share([is_right(row) for row in plain]),
        "baseline_false_claims": Figure(sum(r["success"] and not is_right(r) for r in plain)),
        "failure_ratio": Figure(ratio),
        "disturbed_trials": Figure(len(upset)),
        "harmless_trials": Figure(len(calm)),
    }
