"""The seven nodes' cores in one object. Given the same seed and inputs, it does the same thing."""

import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ensue.executive.context import Settings
from ensue.executive.executive import Executive, TaskRun
from ensue.executive.guard import Guard
from ensue.executive.journal import Journal
from ensue.executive.verifier import Check, Verdict, verify
from ensue.llm.options import ModelOptions
from ensue.llm.prompts import Pictures
from ensue.local.hardware import Drives, Images, Sensors
from ensue.model.profiles import Profiles, usual_folder
from ensue.model.repertoire import Repertoire
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.motion.localiser import Localiser
from ensue.motion.stations import settle
from ensue.perception.estimator import PERIOD, Estimator
from ensue.perception.frames import Frame, Picture
from ensue.perception.perceiver import Perceiver
from ensue.perception.segmenters import Setup, make_segmenter, offer
from ensue.planning.engine import Engine
from ensue.planning.planner import Planner
from ensue.state.belief import Belief, Body
from ensue.state.calls import Job, ToolCall
from ensue.state.events import Event
from ensue.state.geometry import Pose, View, apply
from ensue.state.intent import Intent
from ensue.state.task import Progress, Task
from ensue.tools.manipulation import Manipulation
from ensue.tools.navigation import Navigation
from ensue.tools.own_policies import OwnPolicies
from ensue.world_model.library import WorldModel

if TYPE_CHECKING:
    from ensue.llm.adviser import Adviser


class _Inline(Executor):
    """Does the work at once, so that no simulated time passes and runs repeat exactly."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Guard:
    """The guard, as the arm knows it."""

    def __init__(self, robot: Robot) -> None:
        self.core = Guard(robot)
        self.stops = 0
        self.events: list[Event] = []

    @property
    def blocked(self) -> bool:
        return self.core.blocked

    def expect(self, intent: Intent) -> None:
        self.note(self.core.expect(intent))

    def note(self, change: Event | None) -> None:
        if change:
            self.stops += self.blocked
            self.events.append(change)


class Agent:
    """Step it at about 25 Hz. Cameras are read only while the task or a tool waits for a look."""

    def __init__(
        self,
        robot: Robot,
        site: Site,
        sensors: Sensors,
        drives: Drives,
        engine: Engine,
        seed: int = 0,
        settings: Settings | None = None,
        segmenter: str = "labels",
        fallback: bool = True,
        journal: Path | None = None,
        arm_planner: ArmPlanner | None = None,
        model: ModelOptions | None = None,
        profiles: Path | None = None,
        repertoire: Repertoire | None = None,
        foresight: bool = True,
    ) -> None:
        site = settle(site, robot)
        self._site, self._repertoire = site, repertoire or Repertoire(robot, simulated=False)
        self.belief = Belief()
        self.run: TaskRun | None = None
        self.journal = Journal(journal)
        self.executive = Executive(
            site,
            self,
            Planner(engine, _Inline()),
            settings or Settings(),
            self.journal,
            Profiles(profiles or usual_folder()),
            self._adviser(model) if model else None,
            self._repertoire,
        )
        self._robot, self._sensors = robot, sensors
        self._kinematics = CollisionScene(robot)
        self._localiser = Localiser(site)
        self._perceiver = Perceiver(make_segmenter(segmenter, Setup(site.domain, site, robot)))
        self._reads = offer(segmenter).reads
        self._frames: list[Frame] = []
        self._frames_due = 0.0
        self._glimpses: list[tuple[float, Callable[[View, Body], None], View, Body]] = []
        """Images that have been taken, and when they are delivered."""
        self._estimator = Estimator(robot, site)
        self._guard = _Guard(robot)
        planner = arm_planner or ArmPlanner(CollisionScene(robot), np.random.default_rng(seed))
        self._policies = OwnPolicies(
            robot, _Inline(), lambda camera, _: sensors.capture(camera, "color").colours
        )
        self._manipulation = Manipulation(
            planner, site, drives, self._guard, self._repertoire, self._policies, fallback
        )
        self.arm = self._manipulation.arm
        self.arm.foresight = WorldModel() if foresight else None
        self._navigation = Navigation(robot, site, drives) if robot.base else None
        self._runners = [each for each in (self._navigation, self._manipulation) if each]
        self._now, self._paused = 0.0, False
        self._scanned = self._glimpsed = -np.inf

    def _adviser(self, model: ModelOptions) -> "Adviser":
        from ensue.llm.adviser import Adviser

        return Adviser(model, self._pictures)

    def _pictures(self) -> Pictures:
        colours = {
            name: self._sensors.capture(name, "color").colours for name in self._robot.cameras
        }
        return {name: each for name, each in colours.items() if each is not None}

    def close(self) -> None:
        self.journal.close()
        self._policies.close()
        if self.executive.adviser:
            self.executive.adviser.close()

    def begin(self, task: Task) -> TaskRun:
        if self.run and not self.run.result:
            raise RuntimeError(f"task {self.run.id} is still running")
        self._estimator.tasks = self._repertoire.taught(self._site).domain.tasks.values()
        self.run = self.executive.start(uuid.uuid4().hex[:12], task)
        return self.run

    def step(self, now: float) -> Progress | None:
        """Sense, and advance the task and its tool. Gives the progress of a running task."""
        self._now = now
        body = self._feel()
        changed = self._estimator.feel(body, self._manipulation.arm.mover.squeezing)
        run = self.run if self.run and not self.run.result else None
        looking = any(each.senses.looking for each in self._runners) or bool(run and run.looking)
        if self._paused and not self.executive.memory.paused:
            self._guard.note(self._guard.core.forget(now))
        self._paused = bool(self.executive.memory.paused)
        self._watch(body)
        if looking and not self._frames:
            self._expose(body)
        seeing = bool(self._frames) and now >= self._frames_due
        events = self._see() if seeing else []
        events, self._guard.events = self._guard.events + events, []
        events += [event for tools in self._runners for event in tools.hand_out()]
        if run:
            for event in events:
                run.note(event)
        if looking or seeing or changed or now >= self.belief.stamp + PERIOD:
            self.belief = self._estimator.belief()
        progress = run.step(now, self.belief) if run else None
        for tools in self._runners:
            tools.step(now, self.belief, body)
        return progress

    def look(self, now: float) -> list[Event]:
        """Bring the belief up to date with a frame from each camera, outside any task."""
        self._now = now
        body = self._feel()
        self._estimator.feel(body, self._manipulation.arm.mover.squeezing)
        self._expose(body)
        events = self._see()
        self.belief = self._estimator.belief()
        return events

    def camera_pose(self, camera: str) -> Pose:
        """Where it believes a camera's optical frame to be in the map frame."""
        joints = self._sensors.joints()[: len(self._robot.joints)]
        return self._kinematics.pose(joints, self._robot.cameras[camera].frame)

    def _feel(self) -> Body:
        robot, odometry = self._robot, self._sensors.odometry()
        joints, fingers = np.split(self._sensors.joints(), [len(robot.joints)])
        lidar = robot.base and robot.base.lidar
        if lidar and self._navigation and self._now >= self._scanned + 1 / lidar.rate - 1e-6:
            self._scanned, self._kinematics.base = self._now, odometry
            pose, returns = self._kinematics.pose(joints, lidar.frame), self._sensors.scan()
            self._localiser.update(pose, returns)
            self._navigation.see_scan(apply(self._localiser.map_to_odom @ pose, returns), self._now)
        base = self._kinematics.base = self._localiser.map_to_odom @ odometry
        gap, efforts = robot.gripper.gap_at(fingers[0]), self._sensors.efforts()
        return Body(self._now, base, self._kinematics.pose(joints), joints, gap, efforts)

    def _view(self, body: Body, camera: str, images: Images) -> View:
        pose = self._kinematics.pose(body.joints, self._robot.cameras[camera].frame)
        return View(pose, images.intrinsics, images.depth)

    def _watch(self, body: Body) -> None:
        settings = self._robot.guard
        due = self._now >= self._glimpsed + 1 / settings.rate - 1e-6
        if due and self._manipulation.busy and self._guard.core.is_watching(self._now):
            self._glimpsed = self._now
            self._glimpse(body, lambda *seen: self._guard.note(self._guard.core.watch(*seen)))
        navigation = self._navigation
        if navigation and not self._glimpses and navigation.wants_depth(self._now):
            self._glimpse(body, navigation.see_depth)
        while self._glimpses and self._glimpses[0][0] <= self._now:
            _, use, view, then = self._glimpses.pop(0)
            use(view, then)

    def _glimpse(self, body: Body, use: Callable[[View, Body], None]) -> None:
        images = self._sensors.glimpse()
        view = self._view(body, self._robot.guard.camera, images)
        self._glimpses.append((self._now + images.latency, use, view, body))

    def _expose(self, body: Body) -> None:
        now, self._frames = self._now, []
        for camera in self._robot.cameras:
            images = self._sensors.capture(camera, self._reads)
            view, picture = self._view(body, camera, images), None
            if images.colours is not None:
                picture = Picture(now, view.pose, view.intrinsics, images.colours)
            self._frames.append(Frame(now, camera, view, images.labels, picture, body))
            self._frames_due = now + images.latency

    def _see(self) -> list[Event]:
        events, frames, self._frames = [], self._frames, []
        for frame in frames:
            self._guard.note(self._guard.core.glance(frame.view, frame.stamp))
            seen = self._perceiver.observe(replace(frame, belief=self.belief))
            events += self._estimator.see(seen)
        return events

    # The other nodes, as the executive calls them.

    def start(self, call: ToolCall) -> Job:
        offering = (each for each in self._runners if call.name in each.tools)
        return next(offering, self._manipulation).start(call)

    def verify(self, checks: Sequence[Check]) -> Future[Verdict]:
        return _Inline().submit(verify, self.belief, checks)

    def trouble(self) -> str:
        return ""
