"""Picking shapes that the robot has no model or example view of, judged from ground truth."""

import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import yaml

from ensue.bench.in_mujoco import TICK, Simulation
from ensue.bench.statistics import Figure, share
from ensue.bench.trial import Trial
from ensue.model import files
from ensue.sim import solids
from ensue.state import geometry
from ensue.state.belief import Track
from ensue.state.geometry import Pose

TRIALS = 3
SHAPES = files.DATA / "shapes.yaml"
_NEIGHBOURS = ("mug", "sugar")
_LOOKS, _FRAMES = 3, 2
_HOLD = 2.0
"""Seconds for which it must stay in the hand once the arm is folded."""
_IN_HAND = 0.15
_LIFTED = 0.05
_DISTURBED = 0.01


@dataclass(frozen=True)
class Attempt:
    shape: str
    seed: int
    failure: str
    """Empty if the shape was picked."""
    claimed: bool
    """Whether the robot believed that it held the shape."""


def _scene(shape: str, domain: Path, folder: Path) -> str:
    """The kitchen, with the shape and two ordinary things on its table."""
    site = files.read(files.locate("site", "kitchen")) | {"domain": str(domain)}
    objects = [{"name": kind, "kind": kind, "at": "table"} for kind in (shape, *_NEIGHBOURS)]
    (folder / "site.yaml").write_text(yaml.safe_dump(site, sort_keys=False))
    (folder / "scene.yaml").write_text(yaml.safe_dump({"layout": "site.yaml", "objects": objects}))
    return str(folder / "scene.yaml")


def _meant(simulation: Simulation, shape: str) -> Track | None:
    """The truth only points at a track, as a person would. The robot gets no measure from it."""
    for _ in range(_FRAMES):
        simulation.step()
        simulation.agent.look(simulation.world.now)
    points = solids.surface_points(simulation.scene.layout.domain.kinds[shape])
    true = solids.prism(points, simulation.world.truth().objects[shape]).polygon
    there = [
        each for each in simulation.agent.belief.objects if each.shape.polygon.intersects(true)
    ]
    return max(there, key=lambda each: each.shape.polygon.intersection(true).area, default=None)


def _fetch(simulation: Simulation, shape: str) -> str:
    """Drive up, look, pick and fold the arm. Gives the fault of the first tool that fails."""
    if not (outcome := simulation.run_tool("navigate", "table")).ok:
        return f"navigate: {outcome.code}"
    track = None
    for look in range(_LOOKS):  # As the executive does, until the object is located.
        simulation.run_tool("look", "table", attempt=float(look), focus=track.id if track else "")
        if (track := _meant(simulation, shape)) and track.whole:
            break
    else:
        return "never seen whole"
    for tool, *args in (("pick", track.id), ("stow",)):
        if not (outcome := simulation.run_tool(tool, *args)).ok:
            return f"{tool}: {outcome.code}"
    return ""


def _judge(simulation: Simulation, shape: str, start: dict[str, Pose]) -> str:
    truth = simulation.world.truth()
    points = solids.surface_points(simulation.scene.layout.domain.kinds[shape])
    now = geometry.apply(truth.objects[shape], points)
    lifted = now[:, 2].min() - start[shape][2, 3] > _LIFTED
    if not (lifted and np.linalg.norm(now - truth.tcp, axis=1).min() < _IN_HAND):
        return "not in the hand"
    shifts = (math.dist(truth.objects[name][:3, 3], start[name][:3, 3]) for name in _NEIGHBOURS)
    return "a neighbour was moved" if max(shifts) > _DISTURBED else ""


def attempt(shape: str, seed: int, segmenter: str, domain: Path = SHAPES) -> Attempt:
    """One call of ``pick``, with no executive to try again."""
    with tempfile.TemporaryDirectory(prefix="ensue-") as folder:
        trial = Trial(_scene(shape, domain, Path(folder)), seed, segmenter=segmenter)
        simulation = Simulation(trial)
    with simulation:
        start = simulation.world.truth().objects
        if fault := _fetch(simulation, shape):
            return Attempt(shape, seed, fault, claimed=False)
        for _ in range(round(_HOLD / TICK)):
            simulation.step()
        claimed = simulation.agent.belief.held is not None
        return Attempt(shape, seed, _judge(simulation, shape, start), claimed)


def names() -> list[str]:
    return list(files.read(SHAPES)["kinds"])


def attempts(first_seed: int, trials: int, segmenter: str, jobs: int) -> Iterator[Attempt]:
    """Every shape so many times. No two attempts share a seed, and so a pose."""
    cases = enumerate(names() * trials, start=first_seed * len(names()))
    calls = (joblib.delayed(attempt)(shape, seed, segmenter) for seed, shape in cases)
    yield from joblib.Parallel(jobs, return_as="generator")(calls)


def figures(done: list[Attempt]) -> dict[str, Figure]:
    return {
        "pick_rate": share([not each.failure for each in done]),
        "false_claims": Figure(sum(each.claimed and bool(each.failure) for each in done)),
    }
