"""What a task is after, and the plan for it. It asks for new plans, within a budget."""

from collections import Counter
from concurrent.futures import Future

from ensue.executive.context import Context, StageError
from ensue.llm.problem import Account, Problem, UnsoundError
from ensue.planning.goals import Wanted
from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State, holds
from ensue.planning.planner import Plan, Planner
from ensue.state.calls import Fault, ToolCall
from ensue.state.dialogue import Unclear
from ensue.state.events import Kind, Level
from ensue.state.task import ErrorCode, TaskError
from ensue.state.variables import GRIPPER, Condition, Value
from ensue.tools.runner import Steps

_LATENCY = 0.5
"""Seconds by which the news that an object is gone may trail the frame that shows it."""
_NEWSWORTHY = (Kind.DISCOVERY, Kind.CHANGE, Kind.DISTURBANCE)
_MOST_EVENTS = 20


class Agenda:
    def __init__(self, context: Context, planner: Planner) -> None:
        self.graph: TaskGraph | None = None
        self.cursor = 0
        """The place in the graph of the next stage to run."""
        self.failures: Counter[ToolCall] = Counter()
        self.planner_s = 0.0
        self._context, self._planner = context, planner
        self._plans = 0
        self._pending: tuple[Future[Plan], str] | None = None
        self._given_up: dict[Condition, tuple[str, Value | None]] = {}
        """Why each condition cannot be met, and where its object was when that was found."""
        self._known = set(context.belief.tracks)
        self._found: set[str] = set()
        """The discoveries that the next plan has to answer."""
        self._planned_at = 0.0
        self._forgiven = False
        self._vanished: dict[str, float] = {}
        """For each wanted object that is lost, when it went. A search before then is void."""

    @property
    def stages(self) -> tuple[ToolCall, ...]:
        return self.graph.stages if self.graph else ()

    @property
    def is_replanning(self) -> bool:
        return self._pending is not None

    @property
    def has_budget(self) -> bool:
        return self._plans <= self._context.settings.replan_budget

    @property
    def banned(self) -> set[ToolCall]:
        limit = self._context.settings.attempts
        return {call for call, count in self.failures.items() if count >= limit}

    @property
    def news(self) -> str:
        """The objects that the plan has not been weighed against yet."""
        return ", ".join(sorted(set(self._context.belief.tracks) - self._known))

    def dismiss_news(self) -> None:
        if self.news:
            self._context.emit(Kind.IGNORED, f"{self.news}: the plan holds as it is")
            self._known |= set(self._context.belief.tracks)

    def wanted(self) -> Wanted:
        context = self._context
        wanted, tracks = context.goal.wanted(context.situation), context.belief.tracks
        involved = (name for each in wanted.lost for name in (*each.args, each.target))
        gone = (str(name) for name in involved if name in tracks and tracks[name].lost)
        self._vanished = {name: self._vanished.get(name, context.now - _LATENCY) for name in gone}
        context.lost_since = max(self._vanished.values(), default=0.0)
        return wanted

    def _whereabouts(self, condition: Condition) -> Value | None:
        return self._context.situation.state.get(("at", condition.args[:1]))

    def _obstacle(self, condition: Condition) -> str | None:
        """Why a condition is given up, unless its object has since been moved by someone."""
        why, where = self._given_up.get(condition, (None, None))
        at_end = self.graph and self.graph.final.get(("at", condition.args[:1]))
        return why if self._whereabouts(condition) in (where, at_end, GRIPPER) else None

    def aims(self) -> list[Condition]:
        """The goal's conditions, less those that are given up."""
        return [each for each in self.wanted().conditions if not self._obstacle(each)]

    def unmet(self) -> tuple[Condition, ...]:
        wanted, state = self.wanted(), self._context.situation.state
        return *(each for each in wanted.conditions if not holds(each, state)), *wanted.lost

    def start_replanning(self, reason: str, start: State | None = None) -> None:
        """Plan from the present state, or from one that is expected shortly."""
        context = self._context
        if not self.has_budget:
            message = f"no replans are left of {context.settings.replan_budget}: {reason}"
            raise TaskError(ErrorCode.REPLAN_BUDGET_SPENT, message)
        self._plans += 1
        self._found |= set(context.belief.tracks) - self._known
        self._known |= self._found
        wanted, situation = self.wanted(), context.situation
        goal, milestones = wanted.conditions, wanted.milestones
        if context.model and context.model.writes_plans:
            problem = Problem(situation, start or situation.state, milestones, goal, self.banned)
            plan = context.model.plan(problem, self._account(reason, ahead=start is not None))
        else:
            plan = self._planner.plan(situation, goal, start, self.banned, milestones)
        self._pending = plan, reason

    def _account(self, reason: str, ahead: bool) -> Account:
        """With ``ahead``, the running bundle counts as done."""
        context, story = self._context, self._context.story()
        done = [each.action for each in story if each.kind is Kind.STAGE_DONE]
        if ahead and self.graph:
            done += self.stages[self.cursor : self.graph.bundle(self.cursor).stop]
        on_demand = context.site.domain.on_demand.values()
        planned = max((n for n, each in enumerate(story) if each.kind is Kind.PLAN), default=0)
        events = [each for each in story[planned:] if each.kind in _NEWSWORTHY or each.level]
        completed = [call for call in done if call.name not in on_demand]
        return Account(context.task.request, completed, reason, events[-_MOST_EVENTS:])

    def _await_plan(self) -> Steps[tuple[Plan, str]]:
        """A model's plan that fails L1 goes back to it, at the cost of a replan."""
        while True:
            assert self._pending
            future, reason = self._pending
            while not future.done():
                yield
            self._pending = None
            try:
                return future.result(), reason
            except UnsoundError as error:
                self._reject(error.flaw, str(error))
                self.start_replanning(reason if self.has_budget else str(error))

    def _reject(self, flaw: Flaw, why: str) -> None:
        conditions = [flaw.condition] if flaw.condition else []
        evidence = [self._context.belief.variable(each.key) for each in conditions]
        error = StageError(Level.L1, Fault.NEED_UNMET, why, conditions, evidence)
        self._context.report(error, flaw.call or ToolCall())

    def adopt(self) -> Steps[bool]:
        """Wait for the new plan, and take it on if it passes L1 in the state as it is now."""
        context = self._context
        plan, reason = yield from self._await_plan()
        self.planner_s += plan.seconds
        if plan.unreachable and self._plans == 1:
            first = next(iter(plan.unreachable))
            why, clauses = _explain(plan.unreachable), context.goal.sources(first)
            raise Unclear(ErrorCode.UNREACHABLE_GOAL, why, clauses, first.args)
        graph = analyse(context.situation, plan.stages)
        if isinstance(graph, Flaw) and self.news:
            return False  # Overtaken by a further discovery.
        if isinstance(graph, Flaw):
            self._reject(graph, str(graph))
            return False
        self.graph, self.cursor, self._planned_at = graph, 0, context.now
        self._given_up = {c: (why, self._whereabouts(c)) for c, why in plan.unreachable.items()}
        steps = ", ".join(map(str, plan.stages)) or "nothing to do"
        found = tuple(context.belief.variable(("at", (each,))) for each in sorted(self._found))
        self._found.clear()
        message = f"{reason} => {steps}"
        context.emit(Kind.PLAN, message, conditions=tuple(self.aims()), evidence=found)
        return True

    def discard_replanning(self) -> None:
        """The state that the new plan starts from will not come about."""
        if self._pending:
            self._pending[0].cancel()
        self._pending = None

    def replan(self, reason: str) -> Steps[None]:
        self.start_replanning(reason)
        while not (yield from self.adopt()):
            self.start_replanning(reason)

    def regrasp(self, thing: str) -> None:
        """Have an object set down on a spare region first, if the plan allows it."""
        situation = self._context.situation
        spares = (name for name in situation.regions if situation.has(name, "spare"))
        for spare in spares:
            detour = ToolCall("pick", (thing,)), ToolCall("place", (thing, spare))
            graph = analyse(situation, detour + self.stages[self.cursor :])
            if isinstance(graph, TaskGraph):
                self.graph, self.cursor = graph, 0
                return

    def forgive(self) -> bool:
        """Give all that was given up one last try, if the robot has moved anything since."""
        if self._forgiven or not self.has_budget or self._context.touched <= self._planned_at:
            return False
        self._forgiven = bool(self._given_up)
        self.failures.subtract(self.banned if self._forgiven else ())
        return self._forgiven

    def conclusion(self) -> str:
        """What to say once all that could be done is done. Raises if that is not the whole goal."""
        wanted = self.wanted()
        if blocked := {each: why for each in self.unmet() if (why := self._obstacle(each))}:
            code = ErrorCode.EXECUTION_FAILED if self.banned else ErrorCode.UNREACHABLE_GOAL
            raise TaskError(code, _explain(blocked))
        if absent := dict.fromkeys([*wanted.missing, *(each.args[0] for each in wanted.lost)]):
            message = f"looked everywhere and did not find: {', '.join(absent)}"
            raise TaskError(ErrorCode.OBJECT_NOT_FOUND, message)
        stable = self._context.situation.stable
        if all(each.name == "searched" or each in stable for each in wanted.conditions):
            return "looked everywhere, and found nothing that the request applies to"
        return "the goal holds"


def _explain(unreachable: dict[Condition, str]) -> str:
    return "; ".join(f"cannot make {each}: {why}" for each, why in unreachable.items())
