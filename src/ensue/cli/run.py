"""``ensue run``: one scene, narrated as it happens."""

import argparse
import os
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

from ensue.bench.animation import write_gif
from ensue.bench.random_scenes import scene_file
from ensue.bench.trial import Record, Trial
from ensue.cli.common import Outcome, answerer, check_simulation, run_folder, say
from ensue.cli.models import with_model
from ensue.cli.narration import conclude, narrate
from ensue.executive.recorder import file_texts
from ensue.model import files
from ensue.model.files import InputError
from ensue.report import folders
from ensue.sim.arrangement import arrange
from ensue.sim.optics import sensors_for
from ensue.sim.scene import load_scene


def _conclude(record: Record) -> None:
    result, truth = record.result, record.truth
    conclude(result, bool(record.actions))
    if truth:
        verdict = {True: "success", False: "failure", None: "nothing to compare with"}[
            truth.success
        ]
        say(
            f"Judge: {verdict}",
            {True: "bold green", False: "bold red", None: "bold"}[truth.success],
        )
        say("  " + ", ".join(f"{name} at {place}" for name, place in truth.at.items()))
        for line in (*(f"unmet: {each}" for each in truth.unmet), *truth.violations):
            say(f"  {line}", "red")
    times = f"{record.sim_s:.0f} s simulated in {record.wall_s:.0f} s"
    calls = f"; model calls: {result.model_calls}" * bool(result.model_calls)
    say(f"{times}; {result.planner_s:.2f} s of task planning{calls}")


def _summary(trial: Trial, options: argparse.Namespace, request: str) -> folders.Summary:
    settings = {
        "scene": options.scene,
        "seed": trial.seed,
        "simulator": options.sim,
        "segmenter": trial.segmenter,
        "sensors": sensors_for(trial.segmenter, trial.sensors),
        "without": trial.without,
        "model": trial.model,
    }
    scene = files.locate("scene", trial.scene)
    _, site, robot = files.setting_of(scene, files.read(scene))
    texts = file_texts(scene=scene, robot=robot, site=site)
    given = {name: _encodable(str(each)) for name, each in settings.items() if each is not None}
    configuration = given | {name: _encodable(each) for name, each in texts.items()}
    return folders.Summary(_encodable(request), configuration, options.keep)


def _encodable(text: str) -> str:
    """The command line may hold bytes that are no text."""
    return text.encode(errors="replace").decode()


def _simulate(trial: Trial, folder: Path, options: argparse.Namespace) -> Record:
    if options.sim == "gazebo":
        from ensue.bench import in_gazebo

        say(f"Starting Gazebo and the nodes. Their logs are in {folder / 'logs'}")
        return in_gazebo.run_trial(
            trial, folder, narrate, options.gui, say, answerer(options), options.bag
        )
    from ensue.bench import in_mujoco

    trial = replace(trial, journal=folder / folders.JOURNAL)
    return in_mujoco.run_trial(trial, narrate, answerer(options))


def main(options: argparse.Namespace) -> Outcome:
    check_simulation(options)
    if options.gui and options.sim != "gazebo":
        raise InputError("--gui: only --sim gazebo has a window")
    if options.bag and options.sim != "gazebo":
        raise InputError("--bag: only --sim gazebo has topics to record")
    if options.gui and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("--gui: there is no display to open a window on")
    with tempfile.TemporaryDirectory(prefix="ensue-") as scratch:
        name = scene_file(options.scene, options.seed, Path(scratch))
        scene = load_scene(name)
        arrange(scene, options.seed, options.scene)
        request = scene.request if options.request is None else options.request
        frames = Path(scratch) if options.animation else None
        trial = Trial(name, options.seed, request, options.segmenter, options.without, frames)
        trial = with_model(
            replace(trial, user=options.user, sensors=options.sensors or ""), options
        )
        quota, folder = folders.quota(), run_folder(options, Path(options.scene).stem)
        summary = _summary(trial, options, request)
        say(f"Request: {request[:500]}", "bold")
        try:
            record = _simulate(replace(trial, key_frames=True), folder, options)
            # What a scene expects goes with its own request, so another request is not held to it.
            truth = record.truth
            if truth and request != scene.request:
                truth = replace(truth, success=None, unmet=[])
            summary = replace(summary, result=record.result, truth=truth, names=record.names)
        finally:
            folders.seal(folder, summary)
        _conclude(replace(record, truth=truth))
        if frames and write_gif(frames, record, folder / "run.gif"):
            say(f"Animation: {folder / 'run.gif'}")
    if options.bag:
        say(f"Bag: {folder / 'bag'}")
    if cleared := folders.enforce(options.output, quota, folder):
        say(f"Older runs deleted, to stay within {folders.QUOTA}={quota // 10**6}: {len(cleared)}")
    say(f"To see why: ensue report {shlex.quote(str(folder))}")
    refuted = truth and truth.success is False
    return record.result.success and not refuted, record.as_json() | {"run": str(folder)}
