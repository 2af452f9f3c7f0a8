"""The page of a benchmark: its figures, plots of them, and every trial that failed."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ensue.bench import disturbance, tamp
from ensue.bench.batch import FORMAT, Row
from ensue.bench.statistics import Figure, is_right, mean, share
from ensue.llm.options import ModelOptions
from ensue.model.files import InputError
from ensue.report import plots
from ensue.report.pages import fill

_MOST_BYTES = 1_000_000_000
_UNITS = {"ms": "ms", "s": "s", "mm": "mm", "cm": "cm", "m": "m", "mb": "MB"}
_SHARES = {"tsr", "pgc", "inh", "rate", "accuracy", "right", "asked", "wrong", "named"}
"""The last words of the names of those figures that run from 0 to 1."""
_TITLES = {
    "tsr": "task success rate",
    "pgc": "goal conditions met",
    "inh": "bystanders handled rightly",
    "planner_s": "task planning",
    "trial_wall_s": "wall time of a trial",
}
_HEADINGS = {"%": "Rates", "ms": "Times", "s": "Times", "MB": "Memory"}
_ENSUE = "Ensue"

Groups = dict[str, dict[str, list[Row]]]
"""The trials of each contender, by scene."""


def _unit(name: str) -> str:
    last = name.rpartition("_")[2]
    return "%" if last in _SHARES else _UNITS.get(last, "")


def _title(name: str) -> str:
    stem, _, last = name.rpartition("_")
    return _TITLES.get(name, stem if last in _UNITS else name).replace("_", " ")


def _number(value: float, unit: str) -> str:
    if unit == "%":
        return f"{round(100 * value, 1):g}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _contender(row: Row) -> str:
    model, without = row["trial"].get("model"), row["trial"].get("without")
    if without:
        return "py_trees baseline" if without == "executive" else f"without {without}"
    return str(ModelOptions(**model)) if model else _ENSUE


def _contenders(rows: Sequence[Row]) -> list[str]:
    return sorted(set(map(_contender, rows)), key=lambda name: (name != _ENSUE, name))


def _groups(rows: Sequence[Row]) -> Groups:
    by_contender = defaultdict(list)
    for row in sorted(rows, key=lambda each: each["trial"]["seed"]):
        by_contender[_contender(row)].append(row)
    order = dict.fromkeys(row["trial"]["scene"] for row in rows)
    scenes = {name: tamp.by_scene(by_contender[name]) for name in _contenders(rows)}
    return {name: {s: each[s] for s in order if s in each} for name, each in scenes.items()}


def _passed(row: Row) -> bool:
    return is_right(row) and bool(row["success"])


def _command(row: Row) -> str:
    """What runs a trial again. Nothing for the baseline, which only a benchmark runs."""
    trial = row["trial"]
    if trial.get("without") == "executive":
        return ""
    usual = {"sim": "mujoco", "segmenter": "labels", "sensors": "", "without": None}
    given = trial | {"sim": row["sim"]}
    options = {name: given[name] for name in usual if given.get(name, usual[name]) != usual[name]}
    options |= {} if trial.get("replans") is None else {"replans": trial["replans"]}
    words = ["ensue", "run", trial["scene"], "--seed", str(trial["seed"])]
    for name, value in (options | (trial.get("model") or {})).items():
        option = f"--{name.replace('_', '-')}"
        words += [option] * value if isinstance(value, bool) else [option, str(value)]
    return shlex.join(words)


def _plots(figures: Mapping[str, Figure], groups: Groups) -> Iterator[tuple[str, str, Markup]]:
    """Each with its heading and its caption."""

    def table(measure: Any) -> dict[str, dict[str, Any]]:
        return {
            name: {scene: measure(rows) for scene, rows in each.items()}
            for name, each in groups.items()
        }

    sure = "with 95% confidence intervals"
    if groups:
        rates = table(lambda rows: share([is_right(row) for row in rows]))
        yield "Success by scene", f"by the judge, {sure}", plots.intervals(rates, "%")
        times = table(lambda rows: [(row["sim_s"], _passed(row)) for row in rows])
        yield "Time of each trial", "a cross is a failure", plots.strips(times, "simulated seconds")
        met = table(lambda rows: mean([(row["truth"] or {}).get("pgc") or 0.0 for row in rows]))
        yield "Goal conditions met", sure, plots.intervals(met, "%")
        times = table(lambda rows: [(1000 * row["planner_s"], _passed(row)) for row in rows])
        yield "Task planning in each trial", "all plans together", plots.strips(times, "ms")
        return
    by_unit = defaultdict[str, dict[str, Figure]](dict)
    for name, figure in figures.items():
        if figure.value is not None and _unit(name):
            by_unit[_unit(name)][_title(name)] = figure
    for unit, alike in by_unit.items():
        caption = sure if any(each.interval for each in alike.values()) else ""
        yield _HEADINGS.get(unit, "Distances"), caption, plots.intervals({"": alike}, unit)


def _render(
    suite: str,
    about: Sequence[str],
    figures: Mapping[str, Mapping[str, Figure]],
    failures: Mapping[str, Sequence[str]],
    rows: Sequence[Row],
) -> str:
    """``figures`` has a heading for each set of them."""
    groups = _groups(rows)
    return fill(
        "bench.html",
        suite=suite,
        about=about,
        figures=figures,
        failures=failures,
        groups=groups,
        plots=list(_plots(next(iter(figures.values())), groups)),
        failed=[row for row in rows if not _passed(row) and _command(row)],
        passed=_passed,
        count_passed=lambda rows: sum(map(_passed, rows)),
        command=_command,
        contender=_contender,
        unit=_unit,
        title=_title,
        number=_number,
    )


def of_outcome(suite: str, outcome: Mapping[str, Any]) -> str:
    """From what ``ensue bench --json`` prints, for any suite."""
    if suite in ("tamp", "disturbance") and outcome.get("results"):
        return of_results(Path(outcome["results"]))
    spans = outcome.get("intervals", {})
    figures = {name: Figure(value, spans.get(name)) for name, value in outcome["figures"].items()}
    return _render(suite, [], {"": figures}, outcome["failures"], [])


def _read(path: Path) -> list[Row]:
    """A last line that a kill has cut short is left out."""
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path}: larger than {_MOST_BYTES} bytes")
    rows = []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            try:
                rows += [json.loads(line)] if line.strip() else []
            except (ValueError, RecursionError) as error:
                if line.endswith("\n") or ".partial" not in path.name:
                    raise InputError(f"{path}: line {number}: not JSON: {error}") from None
    if not rows:
        raise InputError(f"{path}: has no trial yet")
    if not all(isinstance(row, dict) and "trial" in row for row in rows):
        advice = "for other suites, use ensue bench SUITE --report FILE"
        raise InputError(f"{path}: not the trials of tamp or disturbance; {advice}")
    for found in (row.get("format") for row in rows if row.get("format") != FORMAT):
        raise InputError(f"{path}: it has format {found}, and this release {FORMAT}")
    return rows


def of_results(path: Path) -> str:
    """From the file in which ``tamp`` or ``disturbance`` keeps its trials, finished or not."""
    rows = _read(path)
    try:
        trials = [row["trial"] for row in rows]
        is_upset = path.name.startswith("disturbance") or any(
            each.get("without") == "executive" for each in trials
        )
        if is_upset:
            upset, _, calm = disturbance.groups(rows)
            figures, failures = {"": disturbance.figures(rows)}, tamp.failures(upset + calm)
        else:
            names = _contenders(rows)
            figures = {n: tamp.figures([r for r in rows if _contender(r) == n]) for n in names}
            failures = tamp.failures(rows)
        seeds = [each["seed"] for each in trials]
        about = [
            f"{len(rows)} trials{', unfinished' * ('.partial' in path.name)}",
            f"seeds {min(seeds)} to {max(seeds)}",
            f"simulator {rows[0]['sim']}",
            f"segmenter {trials[0]['segmenter']}",
            path.name,
        ]
        return _render("disturbance" if is_upset else "tamp", about, figures, failures, rows)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: a trial is incomplete or malformed ({error!r})") from None
