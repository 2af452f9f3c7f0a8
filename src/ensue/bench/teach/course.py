"""Teaches one scene's task from bags, as a user would, and keeps what its trials need."""

import itertools
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ensue.bench.teach import faults
from ensue.bench.teach.imitators import Clone, Replay, Shown
from ensue.learning.teaching import teach
from ensue.model.files import InputError
from ensue.model.repertoire import Repertoire, task_name
from ensue.model.taught import TaughtTask
from ensue.motion.stations import settle
from ensue.perception.segmenters import offer
from ensue.ros.take_writer import write_take
from ensue.ros.takes import read_takes
from ensue.sim.gestures import STYLES
from ensue.sim.optics import sensors_for
from ensue.sim.scene import Scene
from ensue.sim.takes import demonstrate

TAKES = 5
_APART = 100_000
"""From the first trial's seed to the first demonstration's: more than there can be trials."""
_WITHIN = 0.5


@dataclass(frozen=True)
class Taught:
    name: str
    task: TaughtTask
    folder: Path
    """Of taught tasks. Each trial works on a copy."""
    replay: Replay
    clone: Clone
    bearings: dict[str, faults.Bearings]


@dataclass(frozen=True)
class Course:
    taught: Taught | None
    complaints: list[str]
    """Why a take was left aside, or why nothing was learnt."""
    boundaries: list[tuple[int, int]]
    """For each take: how many were matched, and how many were found and shown together."""
    wall_s: float
    cpu_s: float


def name_of(scene: Scene) -> str:
    return task_name(scene.request.strip(" .!"))


def matched(found: Sequence[float], shown: Sequence[float]) -> int:
    """How many times can be paired off, each with one that is at most half a second away."""
    left, count = sorted(shown), 0
    for moment in sorted(found):
        left = [each for each in left if each >= moment - _WITHIN]
        if left and left[0] <= moment + _WITHIN:
            left, count = left[1:], count + 1
    return count


def _record(
    scene: Scene, first: int, segmenter: str, sensors: str, folder: Path
) -> Iterator[tuple[Path, list[float]]]:
    """Each bag, with its true boundaries. A take that the teacher botches is kept too."""
    for seed, style in zip(range(first, first + TAKES), itertools.cycle(STYLES)):
        shown = demonstrate(scene, seed, style, offer(segmenter).reads, sensors)
        write_take(path := folder / f"take-{seed}", shown.take, scene.robot)
        yield path, [each.time for each in shown.boundaries]


def give(scene: Scene, seed: int, segmenter: str, sensors: str, folder: Path) -> Course:
    """The time taken runs from opening the bags until the task is stored in ``folder``."""
    name, robot, site = name_of(scene), scene.robot, settle(scene.site, scene.robot)
    with tempfile.TemporaryDirectory(prefix="ensue-") as bags:
        sensors = sensors_for(segmenter, sensors)
        truth = dict(_record(scene, seed + _APART, segmenter, sensors, Path(bags)))
        began, used, unread = time.perf_counter(), time.process_time(), list[str]()
        try:
            takes = read_takes(list(truth), robot, site, segmenter, unread.append)
            learnt = teach(name, takes, robot, site, segmenter, unread=unread)
            task = Repertoire(robot, True, folder).keep(name, learnt.task, learnt.weights)
            seen, complaints = learnt.acts, learnt.aside
        except InputError as error:
            task, seen, complaints = None, {}, [str(error)]
        seconds = time.perf_counter() - began, time.process_time() - used
    boundaries = []
    for path, true in truth.items():
        found = [each for act in seen.get(str(path), ()) for each in act.boundaries]
        boundaries.append((matched(found, true), len(found) + len(true)))
    complaints = [each.replace(f"{bags}/", "") for each in complaints]
    if not task:
        return Course(None, complaints, boundaries, *seconds)
    shown = [Shown.of(task, acts) for acts in seen.values()]
    bearings = faults.bearings(task, next(iter(seen.values()))[0], robot)
    taught = Taught(name, task, folder, Replay(shown), Clone.of(shown), bearings)
    return Course(taught, complaints, boundaries, *seconds)
