"""The ``teach`` benchmark: what it counts, what it refuses, and one small run of it."""

import json

import numpy as np
import pytest

from ensue.bench.teach import course, imitators, recorded, suite, trials
from ensue.cli import bench
from ensue.cli.main import parser
from ensue.learning import cloning
from ensue.model.files import InputError
from ensue.model.repertoire import usual_root


def run(*args):
    return bench.main(parser().parse_args(["bench", "teach", *map(str, args)]))[1]


def arcs(count=6):
    """Paths over an obstacle, in centimetres, from starts that differ."""
    share = np.linspace(0, 1, 50)[:, None]
    starts = np.random.default_rng(0).normal((30, 0, 0), 1.5, (count, 1, 3))
    return starts * (1 - share) + np.sin(np.pi * share) * (0, 0, 12)


def test_a_small_run_teaches_in_its_own_folder_and_measures_everything(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "TAKES", 3)
    monkeypatch.setattr(cloning, "_ROUNDS", 600)
    monkeypatch.setattr(imitators, "_ROUNDS", 100)
    np.save(tmp_path / "arcs.npy", arcs())
    own = sorted(usual_root().rglob("*"))
    options = "--scenes", "button", "--trials", 1, "--seed", 1000, "--jobs", 1
    report = json.loads(json.dumps(run(tmp_path, *options, "--output", tmp_path)))
    figures = report["figures"]
    for name in ("success_rate", "stage_f1", "policy_success_rate", "repair_rate"):
        assert figures[name] == 1, (name, report["failures"])
    assert figures["replay_success_rate"] == 1
    assert figures["faults_counted"] == 3
    assert figures["failure_ratio"] is None
    assert figures["real_policy_error_cm"] < figures["real_line_error_cm"] / 3
    assert len(list(tmp_path.rglob("press_the_button.yaml"))) == 1
    assert sorted(usual_root().rglob("*")) == own


@pytest.mark.parametrize(
    ("found", "shown", "count"),
    [
        ([1.0, 5.0], [1.4, 5.6], 1),
        ([1.0, 1.1], [1.0], 1),
        ([1.4, 1.8], [1.0, 1.5], 2),
        ([], [1], 0),
    ],
)
def test_each_boundary_is_matched_once_and_within_half_a_second(found, shown, count):
    assert course.matched(found, shown) == course.matched(shown, found) == count


def test_baselines_share_the_seeds_and_the_slips():
    cases = trials.cases("cloth", range(7, 57), "labels", "")
    ours, *others = (
        [(each.seed, each.slips) for each in cases if each.sort == sort]
        for sort in (trials.ENSUE, *trials.BASELINES)
    )
    assert others == [ours, ours]
    assert sum(slips for _, slips in ours) == 13
    assert not any(each.slips for each in trials.cases("pot", range(8), "labels", ""))


def row(sort, seed, claimed=True, judged=True, stumbles=False, **more):
    return {
        "trial": {"scene": "pot", "seed": seed, "sort": sort, "slips": False},
        "success": claimed,
        "error": None if claimed else "EXECUTION_FAILED",
        "truth": {"success": judged, "violations": []},
        "actions": [{"tool": "carry", "ok": not stumbles}],
        "events": [],
    } | more


def test_a_fault_counts_only_if_it_bites_and_is_mended_only_if_it_stays_away():
    def fault(seed, stumbles=True, revised=True, again=False):
        restart = row("", 0, stumbles=again) if revised else None
        return row(
            "offset", seed, stumbles=stumbles, stage="carry", revised=revised, restart=restart
        )

    rows = [row("ensue", seed, judged=seed != 4) for seed in range(5)]
    rows += [fault(0), fault(1, stumbles=False), fault(2, revised=False), fault(3, again=True)]
    rows += [fault(4)]  # Its seed fails without any fault.
    rows += [row("replay", seed, False, False) for seed in range(50)]
    rows += [row("clone", seed, False, seed < 10) for seed in range(50)]
    courses = {"pot": course.Course(None, [], [(2, 4), (0, 2)], 1.0, 1.0)}
    figures = {name: each.value for name, each in suite.figures(rows, courses.values()).items()}
    assert (figures["faults_counted"], figures["repair_rate"]) == (3, 1 / 3)
    assert (figures["success_rate"], figures["false_claims"]) == (0.8, 1)
    assert (figures["failure_ratio"], figures["stage_f1"]) == (1 / 40, 2 / 3)
    assert suite.failures(rows, courses) == {
        "success was claimed wrongly": ["pot/4"],
        "offset: no revision was kept": ["pot/2"],
        "offset: it came back after a restart": ["pot/3"],
    }


def test_a_task_that_was_not_learnt_fails_although_one_is_shipped():
    courses = {"pot": course.Course(None, ["too few takes"], [(0, 2)], 1.0, 1.0)}
    rows = [trials.run(courses, each, "mujoco") for each in trials.cases("pot", [0], "labels", "")]
    assert suite.figures(rows, courses.values())["success_rate"].value == 0
    assert suite.failures(rows, courses)["teaching: too few takes"] == ["pot"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (arcs(5), "at least 6 demonstrations"),
        (arcs()[..., 0], "at least 6 demonstrations"),
        (arcs() * np.nan, "no number"),
        (arcs() * 0, "within 1 cm"),
        (np.array([{}]), "not an array"),
    ],
)
def test_paths_that_cannot_be_used_are_refused(tmp_path, content, says):
    np.save(tmp_path / "paths.npy", content)
    with pytest.raises(InputError, match=rf"paths\.npy: .*{says}"):
        recorded.load(tmp_path)


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (("--scenes", "K1"), "K1: .* needs the key 'demonstration'"),
        (("--sim", "gazebo"), "runs in MuJoCo"),
        (("nowhere.npy",), "nowhere.npy: No such file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_taught(tmp_path, args, says):
    with pytest.raises(InputError, match=says):
        run(*args, "--output", tmp_path)
    assert not list(tmp_path.iterdir())
