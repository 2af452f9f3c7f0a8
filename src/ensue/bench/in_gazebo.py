"""Runs a scene on the ROS graph in Gazebo, through the ``RunTask`` action like any client."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest import mock

from ensue.bench.trial import Answer, OnEvent, Record, Trial, converse
from ensue.model.profiles import usual_folder
from ensue.ros import graph
from ensue.ros.client import TaskClient
from ensue.ros.supervisor import Supervisor, free_domain
from ensue.sim.arrangement import arrange
from ensue.sim.gazebo.sdf import require_rigid
from ensue.sim.judge import Judgement
from ensue.sim.scene import load_scene
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Progress, Result, Task, TaskError

_STARTUP_TIME = 120.0


class LiveGraph:
    """A simulation's processes, and a client in their ROS domain."""

    def __init__(self, supervisor: Supervisor, client: TaskClient, domain: int) -> None:
        self.supervisor, self.client, self.domain = supervisor, client, domain
        self.respawning = False

    def wait(self, done: Callable[[], object], limit: float = float("inf")) -> bool:
        """Spin until something is so, for at most so many seconds. Raises if a process dies."""
        end = time.monotonic() + limit
        while not done() and time.monotonic() < end:
            self.client.spin(0.05)
            if self.respawning:
                self.supervisor.respawn()
            if casualty := self.supervisor.casualty():
                raise TaskError(ErrorCode.NOT_READY, casualty)
        return bool(done())

    def wait_until_ready(self) -> None:
        if not self.wait(lambda: self.client.ready, _STARTUP_TIME):
            absent = [name for name in self.supervisor.children if name not in self.client.nodes()]
            beat = self.client.pulses.latest.get("perception")
            blind = (beat and beat.trouble) or "the robot has seen nothing"
            cause = f"not up: {', '.join(absent)}" if absent else blind
            raise TaskError(ErrorCode.NOT_READY, f"after {_STARTUP_TIME:g} s, {cause}")

    def stop_if_paused(self, progress: Progress) -> None:
        """Nobody is there to resume."""
        if any(event.kind is Kind.PAUSED for event in progress.events):
            self.client.trigger("stop")

    def run(self, task: Task, on_progress: Callable[[Progress], None] = lambda _: None) -> Result:
        """Run a task to its end. Ctrl-C cancels it, and waits for the robot to stop."""

        def note(progress: Progress) -> None:
            on_progress(progress)
            self.stop_if_paused(progress)

        job = self.client.send(task, note)
        try:
            self.wait(job.poll)
        finally:
            job.cancel()
            while not job.result and self.supervisor.children["planner"].poll() is None:
                self.client.spin(0.05)
        self.client.spin(0.1)  # The last feedback may come after the result.
        assert job.result
        return job.result


@contextlib.contextmanager
def live_graph(processes: Sequence[graph.Process], folder: Path) -> Iterator[LiveGraph]:
    with free_domain() as domain, contextlib.ExitStack() as stack:
        isolation = graph.isolation(domain)
        supervisor = Supervisor(processes, isolation, folder / "logs")
        stack.callback(supervisor.stop)
        # The DDS library reads these from this process's own environment.
        stack.enter_context(
            mock.patch.dict(os.environ, isolation, ROS_LOG_DIR=str(folder / "logs" / "ros"))
        )
        client = stack.enter_context(contextlib.closing(TaskClient(domain)))
        yield LiveGraph(supervisor, client, domain)


def run_trial(
    trial: Trial,
    folder: Path,
    on_event: OnEvent = lambda _: None,
    gui: bool = False,
    announce: Callable[[str], None] = lambda _: None,
    answer: Answer = lambda _: "",
    bag: bool = False,
) -> Record:
    """``folder`` takes each process's log, the judge's verdict, and any bag."""
    began, scene = time.perf_counter(), load_scene(trial.scene)
    require_rigid(scene)
    arrange(scene, trial.seed, trial.scene)
    verdict = folder.resolve() / "truth.json"
    verdict.unlink(missing_ok=True)
    frames = str(trial.frames.resolve()) if trial.frames else ""
    memory = Path(tempfile.mkdtemp(prefix="memory-", dir=folder)).resolve()
    processes = graph.simulation(
        trial.scene,
        memory,
        trial.seed,
        graph.Choices(
            trial.segmenter,
            model=trial.model,
            replans=trial.replans,
            profiles=usual_folder() if trial.user else None,
            key_frames=trial.key_frames,
        ),
        verdict=str(verdict),
        frames=frames,
        sensors=trial.sensors,
        gui=gui,
    )
    events: list[Event] = []

    def note(progress: Progress) -> None:
        events.extend(progress.events)
        for event in progress.events:
            on_event(event)

    processes += [graph.markers(processes)] if bag else []
    with live_graph(processes, folder) as live, contextlib.ExitStack() as stack:
        announce(graph.how_to_join(live.domain))
        try:
            live.wait_until_ready()
            if bag:
                from ensue.ros.run_bag import recording

                live.client.follow_clock()
                stack.enter_context(recording(live.client.node, scene.robot, folder / "bag"))
            task = Task(scene.request if trial.request is None else trial.request, user=trial.user)
            result = converse(task, lambda each: live.run(each, note), answer)
        except TaskError as error:
            result = Result("", False, error.code, error.message)
    report = json.loads(verdict.read_text()) if verdict.exists() else {}
    truth = Judgement(**report["truth"]) if report else None
    elapsed = time.perf_counter() - began
    return Record(
        result, truth, tuple(events), report.get("names", {}), report.get("sim_s", 0.0), elapsed
    )
