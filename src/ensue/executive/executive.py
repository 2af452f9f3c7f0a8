"""The core of the planner node. It is stepped with the time and the belief, and never blocks."""

import contextlib
import logging
from dataclasses import replace

from ensue.executive.agenda import Agenda
from ensue.executive.context import Context, Robot, Settings
from ensue.executive.mission import Mission
from ensue.language.grammar import Grammar
from ensue.model.site import Site
from ensue.planning.goals import Goal
from ensue.planning.graph import TaskGraph
from ensue.planning.operators import State
from ensue.planning.planner import Planner
from ensue.state.belief import Belief
from ensue.state.events import Event
from ensue.state.task import ErrorCode, Progress, Result, Task, TaskError
from ensue.state.variables import Condition, Value
from ensue.tools.runner import Steps


class Executive:
    """Starts tasks, and keeps the history that outlasts them, such as what has been cooked."""

    def __init__(self, site: Site, robot: Robot, planner: Planner, settings: Settings) -> None:
        self.site, self.robot, self.planner, self.settings = site, robot, planner, settings
        self.history: State = {}
        self.lids: dict[str, Value] = {}
        self._grammar = Grammar(site)

    def read(self, task: Task) -> Goal:
        if task.goal and task.request.strip():
            message = "give a request or a structured goal, not both"
            raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
        return Goal(task.goal or self._grammar.read(task.request), self.site)

    def start(self, task_id: str, task: Task) -> "TaskRun":
        return TaskRun(self, task_id, task)


class TaskRun:
    def __init__(self, executive: Executive, task_id: str, task: Task) -> None:
        self.id, self.task = task_id, task
        self.result: Result | None = None
        """Set once the task has ended and the robot has stopped."""
        self._executive = executive
        self._context = Context(
            executive.site, executive.robot, executive.settings, executive.history, executive.lids
        )
        self._agenda: Agenda | None = None
        self._visible: set[str] | None = None
        self._abort: TaskError | None = None
        self._steps = self._run()

    @property
    def looking(self) -> bool:
        """Whether it is waiting for camera frames."""
        return self._context.looking

    @property
    def graph(self) -> TaskGraph | None:
        """The plan being followed, once there is one."""
        return self._agenda.graph if self._agenda else None

    def cancel(self) -> None:
        self.abort(TaskError(ErrorCode.CANCELLED, "cancelled"))

    def abort(self, error: TaskError) -> None:
        """End the task at the next step. The motion stops, and what is held stays held."""
        self._abort = self._abort or error

    def note(self, event: Event) -> None:
        """Pass another node's event on to the client."""
        self._context.events.append(event)

    def step(self, now: float, belief: Belief) -> Progress:
        context = self._context
        context.now, context.belief = now, self._filtered(belief)
        if not context.began:
            # A simulated clock reads 0 until its first tick, and the task's time counts from then.
            context.began = context.moved = context.touched = now
        limit = self.task.deadline or context.settings.deadline
        if now > context.began + limit:
            self.abort(TaskError(ErrorCode.DEADLINE_EXCEEDED, f"not finished within {limit:g} s"))
        if context.began or self._abort:
            next(self._steps, None)
        events, context.events = tuple(context.events), []
        if (stage := context.stage) is None:
            return Progress(self.id, events=events)
        effects = [effect for effect in stage.effects if not effect.relative]
        state = tuple(belief.variable(effect.key) for effect in effects)
        targets = tuple(effect.target for effect in effects)
        return Progress(self.id, stage.number, stage.call, state, targets, events)

    def _filtered(self, belief: Belief) -> Belief:
        """The belief, less later discoveries where those are turned off."""
        if self._visible is None or self._visible >= set(belief.tracks):
            return belief
        return replace(belief, objects=tuple(t for t in belief.objects if t.id in self._visible))

    def _run(self) -> Steps[None]:
        context, work = self._context, self._work()
        try:
            while not self._abort:
                next(work)
                yield
            raise self._abort
        except StopIteration as done:
            code, message = ErrorCode.NONE, done.value
        except TaskError as error:
            code, message = error.code, error.message
        except Exception as error:
            logging.getLogger(__name__).exception("the task crashed")
            code, message = ErrorCode.INTERNAL_ERROR, repr(error)
        work.close()
        limit = context.now + context.settings.patience
        while not context.has_stopped() and context.now < limit:
            yield
        context.forget_vanished()
        self.result = self._result(code, message)

    def _work(self) -> Steps[str]:
        context, robot = self._context, self._executive.robot
        goal = self._executive.read(self.task)
        yield from context.until(
            lambda: not robot.missing(), lambda: f"not up: {', '.join(robot.missing())}"
        )
        yield from context.frames()
        context.forget_vanished()
        if not context.settings.discovery:
            self._visible = set(context.belief.tracks)
        self._agenda = Agenda(context, goal, self._executive.planner)
        return (yield from Mission(context, self._agenda).run())

    def _result(self, code: ErrorCode, message: str) -> Result:
        success = code is ErrorCode.NONE
        if held := self._context.belief.held:
            message += f"; still holding {held.id}"
        if self._agenda is None:
            return Result(self.id, success, code, message)
        unmet: tuple[Condition, ...] = ()
        with contextlib.suppress(TaskError):  # An ambiguous goal has no conditions to list.
            unmet = () if success or code is ErrorCode.INTERNAL_ERROR else self._agenda.unmet()
        return Result(self.id, success, code, message, unmet, self._agenda.planner_s)
