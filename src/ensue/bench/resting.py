"""The ``graph`` suite, in Gazebo: what the nodes cost while idle, and how soon they start."""

import itertools
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ensue.bench.in_gazebo import LiveGraph, live_graph
from ensue.bench.statistics import Figure
from ensue.ros import graph
from ensue.sim.stopwatch import Mark
from ensue.state.task import ErrorCode, Task, TaskError

TRIALS = 10
_SCENE = "K1"
_WARM_UP = "open the box"
_REQUESTS = ("put the spam in the cupboard", "close the box", "put the mugs in the box")
"""Each is cancelled once the arm moves."""
_WINDOW = 10.0
"""Seconds over which the idle nodes' CPU time is taken."""
_SETTLING = 3.0
_MOTION = ("trajectory", "drive")


def _family(pid: int) -> list[int]:
    """A process and its descendants, such as the planning engine."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = (int(child) for each in lists for child in each.read_text().split())
    return [pid, *itertools.chain.from_iterable(map(_family, children))]


def _nodes(live: LiveGraph) -> dict[str, list[int]]:
    children = live.supervisor.children
    names = (*graph.NODES, graph.WORLD_MODEL)
    return {name: _family(children[name].pid) for name in names if name in children}


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(live: LiveGraph, measure: str = "Rss") -> float:
    """Of all the nodes. ``Rss`` counts a shared library in each of them, and ``Pss`` only once."""
    pids = itertools.chain.from_iterable(_nodes(live).values())
    lines = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return sum(int(text.partition(f"\n{measure}:")[2].split()[0]) for text in lines) * 1024 / 1e6


def _shares(live: LiveGraph, clock: Callable[[], float]) -> dict[str, float]:
    """Each node's CPU seconds for each second of a clock."""

    def spent() -> dict[str, float]:
        return {name: sum(map(_cpu_seconds, pids)) for name, pids in _nodes(live).items()}

    def let_pass(seconds: float) -> None:
        end = clock() + seconds
        live.wait(lambda: clock() >= end)

    let_pass(_SETTLING)
    before, began = spent(), clock()
    let_pass(_WINDOW)
    return {name: (now - before[name]) / (clock() - began) for name, now in spent().items()}


def _set_off(live: LiveGraph, request: str) -> None:
    task, beats = live.client.send(Task(request)), live.client.pulses.latest
    live.wait(lambda: task.result or beats["manipulation"].moving)
    if task.result:
        raise TaskError(ErrorCode.EXECUTION_FAILED, f"{request}: {task.result.message}")
    task.cancel()
    live.wait(task.poll)


def measure(seed: int, count: int, folder: Path, tick: Callable[[], None]) -> dict[str, Figure]:
    """One task warms the graph up. The simulator runs in real time, and is stopped for the end."""
    log, sent = folder / "marks.json", []
    rng = np.random.default_rng(seed)
    processes = graph.simulation(_SCENE, folder, seed, speed=1.0, marks=str(log))
    with live_graph(processes, folder) as live:
        live.wait_until_ready()
        if not (result := live.run(Task(_WARM_UP))).success:
            raise TaskError(result.error_code, f"{_WARM_UP}: {result.message}")
        for request in itertools.islice(itertools.cycle(_REQUESTS), count):
            live.client.spin(rng.uniform(1.0, 2.0))  # So that goals fall anywhere between frames.
            sent.append(time.monotonic())
            _set_off(live, request)
            tick()
        clock = live.client.follow_clock()
        simulated, real = clock(), time.monotonic()
        fed = _shares(live, clock)
        pace = (clock() - simulated) / (time.monotonic() - real)
        memory = megabytes(live), megabytes(live, "Pss")
        live.supervisor.retire(graph.SIMULATOR)
        alone = _shares(live, time.monotonic)
    marks = (Mark(*each) for each in json.loads(log.read_text()))
    moves = np.array([mark.clock for mark in marks if mark.what in _MOTION])
    delays = [1000 * (moves[moves > each][0] - each) for each in sent]
    return {
        "start_median_ms": Figure(float(np.median(delays))),
        "start_p95_ms": Figure(float(np.percentile(delays, 95, method="higher"))),
        "idle_cores": Figure(sum(fed.values())),
        **{f"idle_cores_{name}": Figure(share) for name, share in fed.items()},
        "idle_cores_without_sensors": Figure(sum(alone.values())),
        "pace": Figure(pace),
        "idle_rss_mb": Figure(memory[0]),
        "idle_pss_mb": Figure(memory[1]),
    }
