"""The planner node: serves ``RunTask``, keeps the journal, and holds the pause."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ensue_ros import msg
from ensue_ros.action import RunTask
from ensue_ros.srv import Tell
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import String
from std_srvs.srv import Trigger

from ensue.executive.archive import QUOTA_MB
from ensue.executive.context import Settings
from ensue.executive.executive import Executive, TaskRun
from ensue.executive.journal import Journal
from ensue.executive.recorder import Recorder, file_texts, started
from ensue.model.files import InputError, locate
from ensue.model.profiles import Profiles, usual_folder
from ensue.planning.engine import Engine
from ensue.planning.planner import Planner
from ensue.ros.actions import OneGoalServer, task_id_of
from ensue.ros.advice import adviser_of
from ensue.ros.bulletin import Bulletin
from ensue.ros.convert import decode, encode
from ensue.ros.diagnostics import Health, Level
from ensue.ros.filming import Film
from ensue.ros.heartbeat import PERIOD
from ensue.ros.node import EVERY, LATCHED, EnsueNode, spin
from ensue.ros.peers import Peers
from ensue.state.events import Event
from ensue.state.task import ErrorCode, Progress, Task, TaskError

_TICK = 0.015


class PlannerNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("planner")
        usual = Settings()
        self._settings = Settings(
            self.setting("replan_budget", usual.replan_budget, "Replans for each task.", (0, 1000)),
            self.setting("attempts", usual.attempts, "Tries for each stage.", (1, 100)),
            self.setting("deadline", usual.deadline, "Seconds, if a goal gives none.", (1.0, 1e6)),
            self.setting("patience", usual.patience, "Seconds to wait for a node.", (0.5, 600.0)),
            self.setting("recent", 0.6, "Seconds for which frames do to start from.", (0.0, 5.0)),
        )
        folder = self.setting("profiles", "", "The folder of the users' profiles.")
        profiles = Profiles(Path(folder).expanduser() if folder else usual_folder())
        adviser = adviser_of(self)
        self._engine = Engine()
        planner = Planner(self._engine, ThreadPoolExecutor(1))
        self._peers = Peers(self, self._settings.patience)
        try:
            journal = Journal(self.memory / "journal.sqlite3")
            self._executive = Executive(
                self.site,
                self._peers,
                planner,
                self._settings,
                journal,
                profiles,
                adviser,
                self.repertoire,
            )
            if unfinished := journal.unfinished():
                self.get_logger().warning(f"task {unfinished} is unfinished: resume or discard it")
        except TaskError as error:
            raise InputError(error.message) from None
        self._memory = self._executive.memory
        self._film = Film(self, self.setting("key_frames", True, "Whether to keep camera views."))
        quota = self.setting("quota_mb", QUOTA_MB, "The journal's size, at most.", (1, 10**6))
        described = self._describe()
        self._recorder = Recorder(
            self._executive, self._film.cameras, lambda: started() | described, quota
        )
        self._paused = self.create_publisher(String, "paused", LATCHED)
        self._announced: str | None = None
        self._announce()
        self.every(PERIOD / 2, self._announce)
        for name, serve in (("pause", self._pause), ("resume", self._resume), ("stop", self._stop)):
            self.create_service(Trigger, name, serve)
        self.create_service(Tell, "tell", self._tell, callback_group=ReentrantCallbackGroup())
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        self.create_subscription(msg.Event, "events", self._pass_on, EVERY)
        self.follow_state()
        self._run: TaskRun | None = None
        self._bulletin, self.heart.health = Bulletin(self), self._health
        self._timer = self.every(_TICK, self._tick)
        self._timer.cancel()
        self._server = OneGoalServer(self, RunTask, "run_task", self._begin)

    def _describe(self) -> dict[str, str]:
        """The configuration, for reports. A model's key is no parameter, and so not in it."""
        others = self.setting("launched_with", "", "The other nodes' choices, as NAME=VALUE.")
        found = dict(each.partition("=")[::2] for each in others.split())
        given = {name: str(each.value) for name, each in self.get_parameters_by_prefix("").items()}
        shown = ("task_planner", "llm_model", "use_sim_time", "quota_mb")
        found |= {name: given[name] for name in shown if given[name]}
        return found | file_texts(**{what: locate(what, given[what]) for what in ("robot", "site")})

    def _health(self) -> Health:
        values: dict[str, object] = {"task": self._run.id} if self._run else {}
        if trouble := self._peers.trouble():
            return Health(trouble, Level.ERROR, values)
        if self._memory.paused:
            return Health(f"paused: {self._memory.paused}", Level.WARN, values)
        if self._run:
            return Health(f"running {self._reported.action}".strip(), values=values)
        with contextlib.suppress(TaskError):  # The next task reports it.
            if unfinished := self._memory.journal.unfinished():
                return Health(f"task {unfinished} is unfinished: resume or discard it", Level.WARN)
        return Health("idle")

    def _announce(self) -> None:
        """Latch any interlock, and tell the nodes that move the robot of a pause."""
        if self._peers.interlock and not self._memory.paused:
            self._memory.pause(self._peers.interlock)
        if self._memory.paused != self._announced:
            self._announced = reason = self._memory.paused
            self._paused.publish(String(data=reason))
            if reason:
                self.get_logger().warning(f"paused until `resume` is called: {reason}")

    def _pause(self, *_: object) -> Trigger.Response:
        self._memory.pause("the pause service was called")
        self._announce()
        return Trigger.Response(success=True, message=self._memory.paused)

    def _stop(self, *_: object) -> Trigger.Response:
        if self._run:
            self._run.abort(TaskError(ErrorCode.STOPPED, "stopped; paused until resumed"))
        self._memory.pause("the stop service was called")
        return self._pause()

    def _resume(self, *_: object) -> Trigger.Response:
        if refusal := self._peers.interlock or ("" if self._memory.paused else "not paused"):
            return Trigger.Response(success=False, message=refusal)
        self._memory.resume()
        self._announce()
        return Trigger.Response(success=True)

    async def _tell(self, request: Tell.Request, _: object) -> Tell.Response:
        """It waits for the worker without holding up the task or the heartbeat."""
        told, done = self._executive.tell(request.user, request.text, self.belief), Future()
        told.add_done_callback(done.set_result)
        told.add_done_callback(lambda _: self.executor.wake())
        await done
        if error := told.exception():
            return Tell.Response(success=False, message=str(error))
        return Tell.Response(success=True, message=told.result())

    def _begin(self, goal: RunTask.Goal) -> None:
        assert self._server.handle
        task_id = task_id_of(bytes(self._server.handle.goal_id.uuid))
        self._run = self._executive.start(task_id, task := decode(goal, Task))
        self._bulletin.begin(self._run.id, task.request or task.answer)
        self._reported = Progress("")
        self.get_logger().info(f"task {self._run.id} for {goal.user!r}: {goal.request[:200]!r}")
        self._clock_seen = self.now, time.monotonic()
        self._film.switch(not goal.plan_only)
        self._timer.reset()

    def _pass_on(self, message: msg.Event) -> None:
        if self._run and message.source != self.get_name():
            self._run.note(decode(message, Event))

    def _task_time(self, run: TaskRun) -> float:
        """ROS time. Should that stand still, the task is ended, on a clock that runs on."""
        now, steady = self.now, time.monotonic()
        if now != self._clock_seen[0]:
            self._clock_seen = now, steady
        overdue = steady - self._clock_seen[1] - self._settings.patience
        if overdue > 0:
            run.abort(TaskError(ErrorCode.NOT_READY, "time stands still: is the simulator up?"))
        return now + max(overdue, 0.0)

    def _tick(self) -> None:
        run, handle = self._run, self._server.handle
        if not (run and handle):
            return
        if handle.is_cancel_requested:
            run.cancel()
        self._announce()
        now, belief = self._task_time(run), self.belief
        progress = run.step(now, belief)
        self._announce()
        for event in progress.events:
            if event.source == self.get_name():
                self._events.publish(encode(event, msg.Event))
        if progress.events or progress != self._reported:
            self._reported = progress
            handle.publish_feedback(encode(progress, RunTask.Feedback))
        self._bulletin.follow(run, progress)
        self._recorder.follow(run, progress.events, now, belief)
        if run.result:
            self._film.switch(False)
            self._timer.cancel()
            self._run = None
            self.get_logger().info(
                f"task {run.id}: {run.result.error_code.name}: {run.result.message}"
            )
            self._server.finish(encode(run.result, RunTask.Result), not run.result.error_code)

    def wind_down(self) -> bool:
        self._server.open = False
        if self._run:
            self._run.abort(TaskError(ErrorCode.CANCELLED, "the planner is shutting down"))
        if self._server.idle:
            self._engine.close()
        return self._server.idle


if __name__ == "__main__":
    spin(PlannerNode)
