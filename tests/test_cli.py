"""The commands, as scripts call them."""

import json
import signal
import subprocess
import time

import pytest
from helpers import ENSUE, ensue, ensue_json
from PIL import Image

from ensue.bench import tamp


def test_run_prints_one_json_object_with_the_documented_keys(tmp_path):
    status, report = ensue_json("run", "G1", "--seed", 2, "--animation", "--output", tmp_path)
    assert (status, report["success"], report["model_calls"]) == (0, True, 0)
    assert report["truth"]["at"] == {"plate": "serving_area", "meat1": "plate", "phone": "table"}
    assert report["truth"]["cook_cycles"] == {"meat1": 1}
    assert report["truth"]["violations"] == report["truth"]["disturbances_fired"] == []
    assert {"tool": "pick", "args": ["phone"], "ok": True} in report["actions"]
    assert "discovery" in [event["kind"] for event in report["events"]]
    assert 0 < report["planner_s"] < report["wall_s"]
    with Image.open(next(tmp_path.glob("*/run.gif"))) as animation:
        assert animation.n_frames > report["sim_s"]


def test_run_exits_1_on_a_refusal_and_prints_the_request_as_text():
    done = ensue("run", "K1", "--request", "[bold]put\x1b[2J the mugs")
    assert done.returncode == 1
    assert "Request: [bold]put [2J the mugs" in done.stdout
    assert "NEEDS_ANSWER" in done.stdout
    assert "Judge: nothing to compare with" in done.stdout


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["run", "K9x"], "unknown scene 'K9x'"),
        (["run", "absent.yaml"], "absent.yaml: no such scene file"),
        (["run", "K1", "--seed", "-1"], "--seed"),
        (["run", "K1", "--segmenter", "label"], "did you mean 'labels'?"),
        (["run", "K1", "--gui"], "--gui"),
        (["bench", "tamp", "--cluster", "somewhere"], "--backend"),
        (["bench", "tamp", "--trials", "0"], "--trials"),
        (["bench", "tamp", "--parts", "cloth"], "--parts"),
        (["bench", "tamp", "--scenes", "nowhere"], "unknown scene 'nowhere'"),
    ],
)
def test_bad_input_exits_2_with_one_message(tmp_path, args, says):
    done = ensue(*args, "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert says in done.stderr


def test_plan_shows_what_would_move_among_what_is_visible():
    status, report = ensue_json("plan", "K1", "--request", "put the mugs in the cupboard")
    assert (status, report["moves"], report["question"]) == (0, {"mug1": "cupboard"}, None)
    assert report["actions"][0] == {"tool": "pick", "args": ["mug1"]}
    status, report = ensue_json("plan", "K1", "--request", "put the mug on the table")
    assert (status, report["moves"]) == (1, {})
    assert "Which mug do you mean" in report["question"]


def test_an_interrupted_benchmark_resumes_and_a_finished_one_does_not(errand, tmp_path):
    args = ["bench", "tamp", "--scenes", errand, "--trials=4", "--jobs=1", f"--output={tmp_path}"]
    with subprocess.Popen([*ENSUE, *args], stderr=subprocess.DEVNULL) as first:
        while not any(path.stat().st_size for path in tmp_path.glob("*.partial.jsonl")):
            assert first.poll() is None
            time.sleep(0.05)
        first.send_signal(signal.SIGINT)
    assert first.returncode == 130
    (partial,) = tmp_path.glob("*.jsonl")
    kept = partial.read_text()
    partial.write_text(kept + '{"format": 1, "tri')
    status, report = ensue_json(*args)
    assert (status, report["trials"], report["figures"]["tsr"]) == (0, 4, 1.0)
    (finished,) = tmp_path.glob("*.jsonl")
    assert "partial" not in finished.name
    assert finished.read_text().startswith(kept)
    rows = map(json.loads, finished.read_text().splitlines())
    assert [row["trial"]["seed"] for row in rows] == [0, 1, 2, 3]


def test_the_benchmark_runs_on_a_real_dask_cluster(errand, tmp_path):
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        where = ["--backend", "dask", "--cluster", cluster.scheduler_address, "--output", tmp_path]
        status, report = ensue_json("bench", "tamp", "--scenes", errand, "--trials", 2, *where)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2
    assert status == 0
    assert {"tsr": 1.0, "pgc": 1.0, "inh": 1.0, "false_claims": 0}.items() < report[
        "figures"
    ].items()


def test_figures_count_false_claims_and_name_the_causes():
    def row(seed, claim, right, error=None):
        truth = {"success": right, "pgc": 1.0 if right else 0.5, "bystanders": {}, "violations": []}
        times = {"model_calls": 0, "planner_s": 0.1, "wall_s": 1.0, "events": []}
        return {
            "trial": {"scene": "K1", "seed": seed},
            "success": claim,
            "truth": truth,
            "error": error,
        } | times

    rows = [row(n, True, True) for n in range(8)] + [
        row(8, True, False),
        row(9, False, False, "CANCELLED"),
    ]
    figures = tamp.figures(rows)
    assert (figures["tsr"].value, figures["pgc"].value, figures["false_claims"].value) == (
        0.8,
        0.9,
        1,
    )
    assert figures["tsr"].interval == pytest.approx((0.490, 0.943), abs=1e-3)
    assert figures["inh"].value is None
    assert tamp.failures(rows) == {"success was claimed wrongly": ["K1/8"], "CANCELLED": ["K1/9"]}
