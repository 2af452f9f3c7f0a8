"""The planner node: serves ``RunTask``, and calls the tools and the verifier."""

import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from ensue_ros import msg
from ensue_ros.action import RunTask, RunTool
from ensue_ros.srv import Verify
from rclpy.action import ActionClient

from ensue.executive.context import Settings
from ensue.executive.executive import Executive, TaskRun
from ensue.executive.verifier import Check, Verdict
from ensue.planning.engine import Engine
from ensue.planning.planner import Planner
from ensue.ros.actions import ActionJob, OneGoalServer
from ensue.ros.convert import decode, encode
from ensue.ros.node import EVERY, EnsueNode, spin
from ensue.state.calls import Job, Outcome, ToolCall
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
        )
        self._engine = Engine()
        planner = Planner(self._engine, ThreadPoolExecutor(1))
        self._executive = Executive(self.site, self, planner, self._settings)
        self._tools = {
            name: ActionClient(self, RunTool, f"{name}/run_tool")
            for name in ("manipulation", "navigation")
        }
        self._verifier = self.create_client(Verify, "verify")
        self._events = self.create_publisher(msg.Event, "events", EVERY)
        self.create_subscription(msg.Event, "events", self._pass_on, EVERY)
        self.follow_state()
        self._run: TaskRun | None = None
        self._timer = self.every(_TICK, self._tick)
        self._timer.cancel()
        self._server = OneGoalServer(self, RunTask, "run_task", self._begin)

    def _begin(self, goal: RunTask.Goal) -> None:
        self._run = self._executive.start(uuid.uuid4().hex[:12], decode(goal, Task))
        self._reported = Progress("")
        self.get_logger().info(f"task {self._run.id} for {goal.user!r}: {goal.request[:200]!r}")
        self._clock_seen = self.now, time.monotonic()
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
        progress = run.step(self._task_time(run), self.belief)
        for event in progress.events:
            if event.source == self.get_name():
                self._events.publish(encode(event, msg.Event))
        if progress.events or progress != self._reported:
            self._reported = progress
            handle.publish_feedback(encode(progress, RunTask.Feedback))
        if run.result:
            self._timer.cancel()
            self._run = None
            self.get_logger().info(
                f"task {run.id}: {run.result.error_code.name}: {run.result.message}"
            )
            self._server.finish(encode(run.result, RunTask.Result), run.result.success)

    def wind_down(self) -> bool:
        self._server.open = False
        if self._run:
            self._run.abort(TaskError(ErrorCode.CANCELLED, "the planner is shutting down"))
        if self._server.idle:
            self._engine.close()
        return self._server.idle

    # The other nodes, as the executive calls them.

    def start(self, call: ToolCall) -> Job:
        name = "navigation" if call.name == "navigate" else "manipulation"
        goal = RunTool.Goal(call=encode(call, msg.ToolCall))
        return ActionJob(self._tools[name], name, goal, lambda result, _: decode(result, Outcome))

    def verify(self, checks: Sequence[Check]) -> Future[Verdict]:
        verdict: Future[Verdict] = Future()
        request = Verify.Request(checks=[encode(each, msg.Check) for each in checks])
        answer = self._verifier.call_async(request)
        answer.add_done_callback(lambda done: verdict.set_result(decode(done.result(), Verdict)))
        return verdict

    def missing(self) -> list[str]:
        up = {name: client.server_is_ready() for name, client in self._tools.items()}
        up["verifier"] = self._verifier.service_is_ready()
        up["perception"] = self.count_publishers("observations") > 0
        up["state_estimator"] = self.count_publishers("state") > 0
        return [name for name, ready in up.items() if not ready]


if __name__ == "__main__":
    spin(PlannerNode)
