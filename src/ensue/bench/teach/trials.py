"""The trials of the ``teach`` suite, and how each sort of them is run."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import yaml

from ensue.bench.batch import Row, row_of, run_one
from ensue.bench.statistics import is_right
from ensue.bench.teach import faults, imitation
from ensue.bench.teach.course import Course, Taught
from ensue.bench.trial import Record, Trial
from ensue.model import files
from ensue.model.repertoire import Repertoire
from ensue.model.taught import skill_name
from ensue.sim.scene import load_scene
from ensue.state.task import ErrorCode, Result
from ensue.tools.lesson import POLICY

ENSUE, BASELINES = "ensue", ("replay", "clone")
_SLIPPING = _FAULTY = 4
"""One trial in so many has a slip, and there is one fault for so many trials."""
_ONSET = (0.3, 0.9)


@dataclass(frozen=True)
class Case(Trial):
    sort: str = ENSUE
    """Or one of the baselines, or of the sorts of fault."""
    slips: bool = False


def cases(scene: str, seeds: Sequence[int], segmenter: str, sensors: str) -> list[Case]:
    """The baselines have the same seeds and slips as Ensue. A fault has a seed without a slip."""
    loaded, usual = load_scene(scene), Case(scene, segmenter=segmenter, sensors=sensors)
    has_cloth = any(loaded.kind_of(each).cloth for each in loaded.objects)
    own = [replace(usual, seed=s, slips=has_cloth and (s + 1) % _SLIPPING == 0) for s in seeds]
    calm = [each for each in own if not each.slips]
    rounds = max(1, len(seeds) // (_FAULTY * len(faults.SORTS)))
    sorts = enumerate(faults.SORTS * rounds if calm else ())
    faulty = [replace(calm[n % len(calm)], sort=sort) for n, sort in sorts]
    return own + faulty + [replace(each, sort=sort) for sort in BASELINES for each in own]


def run(courses: Mapping[str, Course], case: Case, sim: str) -> Row:
    course = courses[case.scene]
    if not (taught := course.taught):
        result = Result("", False, ErrorCode.EXECUTION_FAILED, course.complaints[0])
        return row_of(case, sim, Record(result, None, (), {}, 0.0, 0.0))
    with _staged(case, taught) as trial:
        if case.sort in BASELINES:
            imitator = taught.replay if case.sort == "replay" else taught.clone
            return row_of(case, sim, imitation.run_trial(trial, taught.task, imitator))
        row = run_one(trial, sim) if case.sort == ENSUE else _mend(trial, sim, taught)
    if case.sort == ENSUE:
        row["policy"] = _policy_stages(case, sim, taught, row)
    return row | {"trial": case.as_json()}


@contextlib.contextmanager
def _staged(case: Case, taught: Taught) -> Iterator[Case]:
    """With tasks of its own, so that no trial learns from another."""
    with tempfile.TemporaryDirectory(prefix="ensue-") as folder:
        trial = replace(case, tasks=shutil.copytree(taught.folder, Path(folder, "tasks")))
        yield replace(trial, scene=_with_slip(case, Path(folder))) if case.slips else trial


def _with_slip(case: Case, folder: Path) -> str:
    content = files.read(path := files.locate("scene", case.scene))
    setting = (str(each.resolve()) for each in files.setting_of(path, content))
    content |= zip(("layout", "site", "robot"), setting, strict=True)
    onset = float(np.random.default_rng([case.seed, 5]).uniform(*_ONSET))
    slip = {"do": "drop", "during": "drag", "onset": onset}
    content["disturbances"] = [*content.get("disturbances", ()), slip]
    (path := folder / "scene.yaml").write_text(yaml.safe_dump(content))
    return str(path)


def _policy_stages(case: Case, sim: str, taught: Taught, row: Row) -> list[bool]:
    """For each that was reached: whether its first attempt was verified, and the judge agrees.

    The trial is run again only if it had a slip, or if a first attempt went by rule.
    """
    stages = taught.task.stages.items()
    names = [skill_name(taught.name, name) for name, stage in stages if stage.motion.policy]

    def firsts(row: Row) -> list[Row]:
        return list({a["tool"]: a for a in row["actions"][::-1] if a["tool"] in names}.values())

    if any(case.slips or each["by"] != POLICY for each in firsts(row)):
        with _staged(replace(case, slips=False, way=POLICY), taught) as trial:
            row = run_one(trial, sim)
    unmet = row["truth"]["unmet"] if row["truth"] else []
    return [
        each["ok"] and not any(condition.startswith(f"{each['args'][0]} ") for condition in unmet)
        for each in firsts(row)
    ]


def _mend(trial: Case, sim: str, taught: Taught) -> Row:
    """Run with a fault and then, if it has been mended, start afresh on the next seed."""
    stage, faulty = faults.inject(taught.task, taught.bearings, trial.sort, trial.seed)
    repertoire = Repertoire(load_scene(trial.scene).robot, True, trial.tasks)
    repertoire.keep(taught.name, faulty)
    row, tool = run_one(trial, sim), skill_name(taught.name, stage)
    revised = repertoire.load(taught.name).revision.by == "repair"
    row |= {"stage": tool, "revised": revised, "restart": None}
    if revised and row["success"] and is_right(row):
        again = run_one(replace(trial, seed=trial.seed + 1), sim)
        row["restart"] = {key: again[key] for key in ("success", "truth", "actions", "events")}
    return row
