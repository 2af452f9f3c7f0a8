"""The ``endurance`` suite, in Gazebo: nodes are killed, and tasks run on and on."""

import contextlib
import itertools
import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ensue.bench.in_gazebo import LiveGraph, live_graph
from ensue.bench.resting import megabytes
from ensue.bench.statistics import Figure
from ensue.executive.journal import Journal
from ensue.ros import graph
from ensue.sim.scene import load_scene
from ensue.state.calls import Fault
from ensue.state.events import Event
from ensue.state.task import Clause, Progress, Task

TRIALS = 50
_SCENES = ("RG0", "K1", "G1", "ur5")
_BETWEEN_KILLS = (0.5, 6.0)
"""Seconds from when the last victim is back."""


@dataclass
class Ordeal:
    """One task, and the kills that it went through."""

    scene: str
    kills: list[str] = field(default_factory=list)
    told: list[Event] = field(default_factory=list)
    message: str = ""
    finished: bool = False
    """The robot claims success, and the judge agrees: so nothing was cooked twice, either."""
    lost: int = 0
    """Events that the client was told of, and that are not in the journal."""

    @property
    def drops(self) -> int:
        return sum(event.code is Fault.SLIPPED for event in self.told)


Schedule = Callable[[LiveGraph, Ordeal], Callable[[], bool]]
"""Called once the last victim is back. It gives the test of whether the next kill is due."""


def _at_random(rng: np.random.Generator) -> Schedule:
    def schedule(_live: LiveGraph, _ordeal: Ordeal) -> Callable[[], bool]:
        due = time.monotonic() + rng.uniform(*_BETWEEN_KILLS)
        return lambda: time.monotonic() > due

    return schedule


def survive(
    scene: str, seed: int, victims: list[str], folder: Path, schedule: Schedule | None = None
) -> Ordeal:
    """Run a scene's request, and kill nodes from the front of a list for as long as it lasts."""
    ordeal, verdict = Ordeal(scene), folder / "truth.json"
    next_kill = schedule or _at_random(np.random.default_rng(seed))
    with live_graph(graph.simulation(scene, folder, seed, verdict=str(verdict)), folder) as live:
        live.wait_until_ready()
        live.respawning = True
        is_due: Callable[[], bool] | None = None
        is_back: Callable[[], bool] = lambda: True  # noqa: E731

        def strike() -> object:
            """Gives the result, once there is one."""
            nonlocal is_due, is_back
            victim = next((name for name in victims if name in live.supervisor.children), None)
            if (
                victim
                and not task.result
                and is_back()
                and (is_due := is_due or next_kill(live, ordeal))()
            ):
                is_due, is_back = None, live.client.pulses.restart_of(victim)
                live.supervisor.children[victim].kill()
                ordeal.kills.append(victims.pop(victims.index(victim)))
            return task.result

        def note(progress: Progress) -> None:
            ordeal.told.extend(progress.events)
            live.stop_if_paused(progress)

        task = live.client.send(Task(load_scene(scene).request), note)
        live.wait(strike)
    result = task.result
    assert result
    with contextlib.closing(Journal(folder / "journal.sqlite3")) as journal:
        stored = Counter(map(_gist, journal.events(result.task_id)))
    ordeal.lost = (Counter(map(_gist, ordeal.told)) - stored).total()
    ordeal.finished = result.success and json.loads(verdict.read_text())["truth"]["success"]
    ordeal.message = result.message
    return ordeal


def _gist(event: Event) -> tuple[object, ...]:
    return round(event.stamp, 3), event.kind, event.message


def kills(count: int, seed: int, folder: Path, tick: Callable[[int], None]) -> list[Ordeal]:
    victims = np.random.default_rng(seed).choice(graph.NODES, count).tolist()
    ordeals: list[Ordeal] = []
    for number, scene in enumerate(itertools.cycle(_SCENES), seed):
        if not victims:
            break
        (own := folder / f"{scene}-{number}").mkdir()
        ordeals.append(survive(scene, number, victims, own))
        tick(len(ordeals[-1].kills))
    return ordeals


def marathon(
    count: int,
    seed: int,
    folder: Path,
    tick: Callable[[int], None],
    scene: str = "ur5",
    away: str = "cupboard",
) -> dict[str, Figure]:
    """A can goes away and comes back. The first fifth warms up, the second is the yardstick."""
    done, seconds, memory = 0, [], []
    chores = [Task(goal=(Clause("spam", place, quantifier="the"),)) for place in (away, "table")]
    with live_graph(graph.simulation(scene, folder, seed), folder) as live:
        live.wait_until_ready()
        for task in itertools.islice(itertools.cycle(chores), count):
            began = time.monotonic()
            done += live.run(task).success
            seconds.append(time.monotonic() - began)
            memory.append(megabytes(live))
            tick(1)
    part = max(count // 5, 1)
    early, late = slice(min(part, count - 1), 2 * part), slice(-part, None)
    return {
        "tasks": Figure(count),
        "tasks_done": Figure(done),
        "memory_mb": Figure(float(np.mean(memory[early]))),
        "memory_growth_mb": Figure(float(np.mean(memory[late]) - np.mean(memory[early]))),
        "task_s": Figure(float(np.mean(seconds[early]))),
        "slowdown": Figure(float(np.mean(seconds[late]) / np.mean(seconds[early]))),
    }


def figures(ordeals: list[Ordeal]) -> dict[str, Figure]:
    return {
        "kills": Figure(sum(len(each.kills) for each in ordeals)),
        "tasks_under_kills": Figure(len(ordeals)),
        "tasks_finished": Figure(sum(each.finished for each in ordeals)),
        "journal_entries_lost": Figure(sum(each.lost for each in ordeals)),
        "drops": Figure(sum(each.drops for each in ordeals)),
    }
