"""Tools, verifiers and segmenters from another package: the example, installed as by a user."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import events

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.cli import record as record_command
from ensue.cli.main import parser
from ensue.model import plugins
from ensue.model.files import InputError
from ensue.sim.scene import load_scene
from ensue.state.calls import Fault
from ensue.state.events import Kind

EXAMPLE = Path(__file__).parents[1] / "examples" / "pushing"
SCENE = str(EXAMPLE / "scene.yaml")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        *offline,
        "--target",
        folder / "site",
        source,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return folder / "site"


@pytest.fixture
def installed(package, monkeypatch):
    monkeypatch.syspath_prepend(package)
    plugins._points.cache_clear()
    yield
    plugins._points.cache_clear()


def test_a_green_brick_is_found_pushed_and_seen_to_have_slid(installed):
    with Simulation(Trial(SCENE, segmenter="green")) as simulation:
        before = simulation.world.truth().objects["brick"][0, 3]
        record = simulation.run("push the brick")
        slid = simulation.world.truth().objects["brick"][0, 3] - before
    assert record.result.success, record.result
    assert 0.04 < slid < 0.1
    assert events(record, Kind.STAGE_DONE)[-1].message.startswith("push(brick#1): it slid 0.0")


def test_a_tool_that_only_claims_success_is_caught_by_the_verifier(installed, monkeypatch):
    monkeypatch.setattr("ensue_pushing.tool.push", lambda *_: iter(()))
    record = run_trial(Trial(SCENE))
    assert (record.result.success, [*map(str, record.result.unmet)]) == (False, ["pushed(brick#1)"])
    failure = events(record, Kind.FAILURE)[0]
    assert failure.code is Fault.EFFECT_UNSEEN
    assert failure.message.startswith("push(brick#1) is not verified: it slid 0.00")


def test_a_verifier_that_cannot_tell_is_no_success(installed, monkeypatch):
    monkeypatch.setattr("ensue_pushing.tool.push", lambda *_: iter(()))
    monkeypatch.setattr("ensue_pushing.verifier.has_slid", lambda _: None)
    record = run_trial(Trial(SCENE))
    assert not record.result.success
    assert "cannot tell" in events(record, Kind.FAILURE)[0].message


@pytest.mark.parametrize("module", ["tool", "verifier", "segmenter"])
def test_one_that_cannot_be_imported_is_named_before_anything_moves(installed, monkeypatch, module):
    monkeypatch.setitem(sys.modules, f"ensue_pushing.{module}", None)
    with pytest.raises(
        InputError, match=rf"ensue\.{module}s, from ensue-pushing, cannot be loaded"
    ):
        Simulation(Trial(SCENE, segmenter="green"))


def test_recording_takes_a_segmenter_of_another_package(installed, tmp_path):
    args = ["record", str(tmp_path), "--scene", SCENE, "--segmenter", "green"]
    with pytest.raises(InputError, match="has no 'demonstration' to play"):
        record_command.main(parser().parse_args(args))


def test_a_domain_whose_package_is_not_installed_is_refused(tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "copy")
    with pytest.raises(InputError, match=r"skills\.push\.tool.*'push'"):
        load_scene(str(copy / "scene.yaml"))
