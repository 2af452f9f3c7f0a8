"""The taught cloth task: with and without the model's ranking, and by the action head."""

import tempfile
from pathlib import Path

from ensue.bench.in_mujoco import Simulation, run_trial
from ensue.bench.trial import Trial
from ensue.bench.world_model.attempts import Attempt, Comparison
from ensue.bench.world_model.cloths import SCENE, scene_with_any_cloth
from ensue.state.events import Kind
from ensue.tools.lesson import MODEL, RULE


def _first_attempt(trial: Trial) -> Attempt:
    """One grasp and one drag. It has failed if the robot or the judge says so."""
    with Simulation(trial) as simulation:
        run = simulation.begin(simulation.scene.request)
        while run.result is None:
            for event in simulation.step():
                if event.kind in (Kind.FAILURE, Kind.PAUSED):
                    return Attempt(str(event.code or event.kind))
        verdict = simulation.referee.verdict()
    if not run.result.success:
        return Attempt(run.result.error_code.name.lower())
    return Attempt("" if verdict.success else "judged wrong")


def compare(seed: int) -> Comparison:
    """Geometry alone pulls each cloth as the one that it was taught on."""
    with tempfile.TemporaryDirectory() as folder:
        scene = str(scene_with_any_cloth(seed, Path(folder)))
        geometric, foreseen = (
            _first_attempt(Trial(scene, seed, without=without, tasks=Path(folder), way=RULE))
            for without in ("world-model", None)
        )
    return Comparison(f"cloth {seed}", geometric, foreseen)


def by_head(seed: int, any_cloth: bool) -> tuple[bool, bool]:
    """Whether the task was done, and whether that took no second attempt."""
    with tempfile.TemporaryDirectory() as folder:
        scene = str(scene_with_any_cloth(seed, Path(folder))) if any_cloth else SCENE
        record = run_trial(Trial(scene, seed, tasks=Path(folder), way=MODEL))
    is_done = bool(record.result.success and record.truth and record.truth.success)
    return is_done, is_done and not any(each.kind is Kind.FAILURE for each in record.events)
