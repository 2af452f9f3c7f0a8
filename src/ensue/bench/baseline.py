"""The baseline: the same tools and first plan, in a py_trees sequence with retries."""

import time
from dataclasses import replace

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Sequence
from py_trees.decorators import Retry

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Record, Trial
from ensue.executive.context import Settings
from ensue.state.calls import Finished, Job, Outcome, ToolCall
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Result, Task


class _Stage(Behaviour):
    """Stows, drives and looks if it has to, and then runs its tool and takes its word."""

    def __init__(self, simulation: Simulation, call: ToolCall, log: list[Event]) -> None:
        super().__init__(str(call))
        self._simulation, self._call, self._log = simulation, call, log
        self._skill = simulation.scene.site.domain.skills[call.name]
        self._tries = -1

    def initialise(self) -> None:
        simulation, call = self._simulation, self._call
        self._tries += 1
        simulation.agent.look(simulation.world.now)
        belief = simulation.agent.belief
        track = belief.tracks.get(call.args[-1])
        region = track.region if track and call.name == "pick" else call.args[-1]
        self._queue = [call.having(attempt=float(self._tries))]
        if self._tries:
            view = ToolCall("look", (region,)).having(attempt=float(self._tries - 1))
            self._queue.insert(0, view)
        if not belief.values.get(("near", (region,))):
            self._queue[:0] = [ToolCall("stow"), ToolCall("navigate", (region,))]
        self._job: Job | None = None

    def update(self) -> Status:
        simulation, call = self._simulation, self._queue[0]
        now, waits = (
            simulation.world.now,
            call.name == self._call.name and self._skill.tool == "wait",
        )
        if self._job is None:
            simulation.agent.look(now)
            self._tell(Kind.STAGE_STARTED, call)
            self._job = Finished(Outcome()) if waits else simulation.agent.start(call)
            self._until = now + waits * self._skill.duration.least
        if (outcome := self._job.poll()) is None or now < self._until:
            return Status.RUNNING
        self._tell(Kind.STAGE_DONE if outcome.ok else Kind.FAILURE, call, outcome.message)
        self._job, self._queue = None, self._queue[1:]
        if not outcome.ok:
            return Status.FAILURE
        return Status.RUNNING if self._queue else Status.SUCCESS

    def _tell(self, kind: Kind, call: ToolCall, message: str = "") -> None:
        stage = sum(each.kind is Kind.STAGE_STARTED for each in self._log)
        stage += kind is Kind.STAGE_STARTED
        self._log.append(Event(self._simulation.world.now, kind, "baseline", message, stage, call))
        self._simulation.referee.hear(self._log[-1])


def run_trial(trial: Trial) -> Record:
    began, log = time.perf_counter(), list[Event]()
    with Simulation(trial) as simulation:
        plan = simulation.run(Task(simulation.scene.request, plan_only=True)).result.plan
        calls = [
            call.having(destination=then.args[-1]) if call.name == "pick" else call
            for call, then in zip(plan, (*plan[1:], ToolCall()), strict=False)
        ]
        tries = Settings().attempts
        stages = [Retry(str(call), _Stage(simulation, call, log), tries) for call in calls]
        tree = Sequence("task", memory=True, children=stages)
        while tree.status not in (Status.SUCCESS, Status.FAILURE):
            tree.tick_once()
            simulation.step()
        result = Result("", tree.status == Status.SUCCESS, ErrorCode.NONE, "")
        if not result.success:
            result = replace(result, error_code=ErrorCode.EXECUTION_FAILED, message=log[-1].message)
        for _ in range(10):  # What is due at the last stage's end happens, as it would to Ensue.
            simulation.step()
        referee, elapsed = simulation.referee, time.perf_counter() - began
        names, now = dict(referee.names), simulation.world.now
        return Record(result, referee.verdict(), tuple(log), names, now, elapsed)
