"""The ``reaction`` suite: how soon the ROS graph answers a change, in real time in Gazebo.

Every time is taken in the simulator's process, on the monotonic clock: from when it publishes the
first frame that was rendered after a change, to when it receives the command that answers it.
"""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import yaml

from ensue.bench.in_gazebo import LiveGraph, live_graph
from ensue.bench.statistics import Figure
from ensue.ros import graph
from ensue.sim.stopwatch import Mark
from ensue.state.task import Clause, ErrorCode, Task, TaskError

TRIALS = 10
PACE = 1.0
"""Simulated seconds to a real one. Latencies mean something only in real time."""
_SETTLED = 0.0005
"""An arm whose TCP goes less far than this in a tick stands still."""
_ANSWERS = {
    "stop": ("hand", "guard", ("hand",), "cancel"),
    "recover": ("nudge", "head", ("change", "discovery", "disturbance"), "trajectory"),
    "replan": ("move", "head", ("plan",), "trajectory"),
}
"""The disturbance, the camera that shows it, what comes first, and the command that answers."""


def _scene(rounds: int, folder: Path) -> str:
    """In each round an apple takes the spot that a mug is meant for, and is cleared away.

    The apple is nudged as the arm goes for it, and a hand reaches in as each thing is carried.
    """
    disturbances = []
    for n in range(rounds):
        early = {"during": "pick", "object": "mug", "onset": 0.3}
        disturbances += [
            early | {"do": "move", "victim": "apple", "to": "box_lid", "skip": 2 * n},
            early | {"do": "nudge", "object": "apple", "skip": n},
            *({"do": "hand", "during": "place", "onset": 0.3, "skip": 3 * n + k} for k in range(3)),
        ]
    objects = [{"name": kind, "kind": kind, "at": "table"} for kind in ("mug", "apple")]
    content = {"layout": "kitchen", "objects": objects, "disturbances": disturbances}
    (folder / "scene.yaml").write_text(yaml.safe_dump(content))
    return str(folder / "scene.yaml")


def _finish(live: LiveGraph, task: Task) -> None:
    if not (result := live.run(task)).success:
        raise TaskError(result.error_code, f"a task of the suite failed: {result.message}")


def _kill_mid_move(live: LiveGraph, task: Task) -> float:
    """Kill the manipulation node as the arm sets off, and give the time. The task goes on."""
    job = live.client.send(task)
    live.wait(lambda: job.poll() or live.client.pulses.latest["manipulation"].moving)
    live.client.spin(0.3 / PACE)
    live.supervisor.children["manipulation"].kill()
    killed = time.monotonic()
    live.wait(job.poll)
    if not ((result := job.result) and result.success):
        raise TaskError(ErrorCode.EXECUTION_FAILED, f"the task did not survive the kill: {result}")
    return killed


def measure(
    seed: int, rounds: int, folder: Path, tick: Callable[[], None]
) -> dict[str, list[float]]:
    """Each reaction's samples: latencies, and times and distances to rest."""
    log, kills = folder / "marks.json", []
    processes = graph.simulation(_scene(rounds, folder), folder, seed, speed=PACE, marks=str(log))
    with live_graph(processes, folder) as live:
        live.wait_until_ready()
        for _ in range(rounds):
            for place in ("box_lid", "table"):
                _finish(live, Task(goal=(Clause("mug", place, quantifier="the"),)))
            tick()
        live.respawning = True
        for n in range(-(-rounds // 3)):
            kills.append(_kill_mid_move(live, Task(goal=(Clause("box", n % 2 == 0, "open"),))))
    return samples([Mark(*each) for each in json.loads(log.read_text())], kills)


def _first(marks: Sequence[Mark], what: Sequence[str], after: float) -> Mark | None:
    return next((mark for mark in marks if mark.what in what and mark.clock >= after), None)


def samples(marks: Sequence[Mark], kills: Sequence[float]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for name, (change, camera, cues, command) in _ANSWERS.items():
        for onset in (mark for mark in marks if mark.what == change):
            frame = next(m for m in marks if m.what == camera and m.value > onset.value)
            noticed = _first(marks, cues, onset.clock)
            answer = noticed and _first(marks, (command,), max(noticed.clock, frame.clock))
            latency = 1000 * (answer.clock - frame.clock) if answer else np.inf
            found.setdefault(f"{name}_ms", []).append(latency)
    hands = [mark.clock for mark in marks if mark.what == "hand"]
    for name, onsets in (("hand", hands), ("kill", kills)):
        for onset_clock in onsets:
            way = [m for m in marks if m.what == "tcp" and m.clock >= onset_clock]
            steps = np.diff([mark.value for mark in way])
            rest = way[int(np.argmax((steps < _SETTLED) & (np.cumsum(steps) > _SETTLED)))]
            found.setdefault(f"{name}_standstill_s", []).append(rest.clock - onset_clock)
            found.setdefault(f"{name}_standstill_m", []).append(rest.value - way[0].value)
    return found


def figures(found: dict[str, list[float]]) -> dict[str, Figure]:
    """The 95th percentile, taken as a sample that is at least that high, and the median."""
    result = {}
    for key, values in found.items():
        name, _, unit = key.rpartition("_")
        for label, share in (("p95", 95), ("median", 50)):
            value = float(np.percentile(values, share, method="higher"))
            result[f"{name}_{label}_{unit}"] = Figure(value if np.isfinite(value) else None)
        result[f"{name}_samples"] = Figure(len(values))
    return result
