"""Runs a scene in MuJoCo, with the agent in the same process and no ROS."""

import tempfile
import time
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Self

import numpy as np
from PIL import Image

from ensue.bench.random_scenes import scene_file
from ensue.bench.trial import Answer, OnEvent, Record, Trial, converse
from ensue.executive.context import Settings
from ensue.executive.executive import TaskRun
from ensue.executive.recorder import Recorder, started
from ensue.local.agent import Agent
from ensue.model.profiles import guest_folder, usual_folder
from ensue.model.repertoire import Repertoire
from ensue.motion.arm import ArmPlanner
from ensue.perception.frames import Picture
from ensue.perception.key_frames import KeyFrame
from ensue.planning.engine import Engine
from ensue.sim import spectator
from ensue.sim.arrangement import arrange
from ensue.sim.mujoco_world import MujocoWorld
from ensue.sim.optics import optics, sensors_for
from ensue.sim.referee import Referee
from ensue.sim.scene import load_scene
from ensue.state.calls import Outcome, ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Result, Task, TaskError
from ensue.state.variables import Value

TICK = 0.04


class Simulation:
    """A scene, a robot in it and a judge. It runs task after task, in a ``with`` block."""

    def __init__(self, trial: Trial, arm_planner: ArmPlanner | None = None) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.scene = scene = load_scene(scene_file(trial.scene, trial.seed, Path(folder)))
        placed = arrange(scene, trial.seed, trial.scene)
        self._trial, self._engine = trial, Engine()
        sensors = sensors_for(trial.segmenter, trial.sensors)
        self.world = MujocoWorld(scene, placed, optics(sensors, trial.seed))
        self.referee = Referee(scene, self.world, trial.seed)
        settings = Settings(
            discovery=trial.without != "discovery",
            verification=trial.without != "verification",
            way=trial.way,
        )
        if trial.replans is not None:
            settings = replace(settings, replan_budget=trial.replans)
        self._scratch = tempfile.TemporaryDirectory(prefix="ensue-")
        guests = guest_folder(Path(self._scratch.name), scene.profile)
        self.agent = Agent(
            scene.robot,
            scene.site,
            self.world,
            self.world.controllers,
            self._engine,
            trial.seed,
            settings,
            trial.segmenter,
            fallback=trial.without != "fallback",
            foresight=trial.without != "world-model",
            journal=trial.journal,
            arm_planner=arm_planner,
            model=trial.model,
            profiles=usual_folder() if trial.user else guests,
            repertoire=Repertoire(scene.robot, simulated=True, root=trial.tasks),
        )
        self._filmed = -np.inf
        filmed = scene.robot.cameras if trial.key_frames else ()
        cameras = {name: partial(self._key_frame, name) for name in filmed}
        self._recorder = trial.journal and Recorder(self.agent.executive, cameras, started)

    def _key_frame(self, camera: str) -> KeyFrame:
        lens, pose = self.scene.robot.cameras[camera].intrinsics, self.agent.camera_pose(camera)
        return KeyFrame.of(camera, Picture(self.world.now, pose, lens, self.world.film(camera)))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.world.close()
        self._engine.close()
        self.agent.close()
        self._scratch.cleanup()

    def _task(self, task: Task | str) -> Task:
        return Task(task, user=self._trial.user) if isinstance(task, str) else task

    def begin(self, task: Task | str) -> TaskRun:
        """Start a task, for a caller that wants to ``step`` it."""
        return self.agent.begin(self._task(task))

    def step(self) -> tuple[Event, ...]:
        """Advance by one tick of simulated time, and give what happened.

        While a language model is being asked, it waits for a tick of real time instead.
        """
        if self.agent.run and (call := self.agent.run.awaited) and wait([call], TICK).not_done:
            return ()
        self.world.advance(TICK)
        now = self.world.now
        progress = self.agent.step(now)
        events = progress.events if progress else ()
        if self._recorder and progress and self.agent.run:
            self._recorder.follow(self.agent.run, events, now, self.agent.belief)
        self.referee.identify(self.agent.belief)
        for event in events:
            self.referee.hear(event)
        self.referee.step(now)
        if self._trial.frames and now >= self._filmed + 1 / spectator.RATE - 1e-6:
            self._filmed = now
            spectator.save(Image.fromarray(self.world.picture()), self._trial.frames, now)
        return events

    def run_tool(self, name: str, *args: str, **parameters: Value) -> Outcome:
        """Run one tool to its end, with no plan and no checks."""
        self.agent.look(self.world.now)
        job = self.agent.start(ToolCall(name, args).having(**parameters))
        while (outcome := job.poll()) is None:
            self.step()
        return outcome

    def run(
        self, task: Task | str, on_event: OnEvent = lambda _: None, answer: Answer = lambda _: ""
    ) -> Record:
        """Run a task to its end. A pause ends it too, since nobody is there to resume."""
        began, events = time.perf_counter(), list[Event]()

        def to_end(task: Task) -> Result:
            run = self.begin(task)
            while run.result is None:
                for event in self.step():
                    events.append(event)
                    on_event(event)
                    if event.kind is Kind.PAUSED:
                        run.abort(TaskError(ErrorCode.STOPPED, event.message))
            return run.result

        result = converse(self._task(task), to_end, answer)
        truth, names = self.referee.verdict(), dict(self.referee.names)
        return Record(
            result, truth, tuple(events), names, self.world.now, time.perf_counter() - began
        )


def run_trial(
    trial: Trial, on_event: OnEvent = lambda _: None, answer: Answer = lambda _: ""
) -> Record:
    began = time.perf_counter()
    with Simulation(trial) as simulation:
        request = simulation.scene.request if trial.request is None else trial.request
        record = simulation.run(request, on_event, answer)
    return replace(record, wall_s=time.perf_counter() - began)
