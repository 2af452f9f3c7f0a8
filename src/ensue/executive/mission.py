"""One task from its goal to its verdict: follow the plan while it is good, and mend it when not."""

from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass

from py_trees.common import Status

from ensue.executive.context import Context, StageError
from ensue.executive.stages import Stages
from ensue.executive.tree import BundleTree
from ensue.planning.goals import Goal, Wanted
from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State, holds
from ensue.planning.planner import Plan, Planner
from ensue.state.calls import Fault, ToolCall
from ensue.state.events import Kind, Level
from ensue.state.task import ErrorCode, TaskError
from ensue.state.variables import Condition
from ensue.tools.runner import Steps

_FINAL_CHECK = ToolCall("verify_goal")


@dataclass(frozen=True)
class _Replanning:
    future: Future[Plan]
    reason: str


class Mission:
    def __init__(self, context: Context, goal: Goal, planner: Planner) -> None:
        self.planner_s = 0.0
        self._context, self._goal, self._planner = context, goal, planner
        self._stages = Stages(context)
        self._graph = TaskGraph((), (), (), {})
        self._cursor = 0
        self._plans = 0
        self._pending: _Replanning | None = None
        self._unreachable: dict[Condition, str] = {}
        self._failures: Counter[ToolCall] = Counter()
        self._last_failure = ""
        self._known = set(context.belief.tracks)
        """The objects that the plan has been checked against."""
        self._checked: State = {}

    @property
    def graph(self) -> TaskGraph | None:
        return self._graph if self._graph.final else None

    def wanted(self) -> Wanted:
        context = self._context
        wanted = self._goal.wanted(context.situation)
        tracks = context.belief.tracks
        gone = [tracks[name] for each in wanted.lost for name in each.args if name in tracks]
        context.lost_since = max((track.last_seen for track in gone), default=0.0)
        return wanted

    def unmet(self) -> tuple[Condition, ...]:
        wanted = self.wanted()
        state = self._context.situation.state
        return (*(each for each in wanted.conditions if not holds(each, state)), *wanted.lost)

    def _aims(self) -> list[Condition]:
        return [each for each in self.wanted().conditions if each not in self._unreachable]

    @property
    def _banned(self) -> set[ToolCall]:
        limit = self._context.settings.attempts
        return {call for call, count in self._failures.items() if count >= limit}

    def run(self) -> Steps[str]:
        """Returns a message on success, and raises ``TaskError`` otherwise."""
        yield from self._replan("first plan")
        while True:
            if self._cursor < len(self._graph.stages):
                yield from self._run_bundle()
            elif (yield from self._goal_observed()):
                return self._verdict()
            yield from self._find_place_in_plan()

    def _run_bundle(self) -> Steps[None]:
        """Run to the next stable point, unless a stage fails or the bundle stops making sense."""
        context = self._context
        tree = BundleTree(self._graph, self._cursor, self._stages, self._failures.__getitem__)
        try:
            while (status := tree.tick()) == Status.RUNNING:
                self._cursor = tree.cursor
                if not self._monitor(tree.stop):
                    break
                yield
            self._cursor = tree.cursor
            if status == Status.FAILURE:
                self._note_failure(tree.error, self._graph.stages[self._cursor])
        finally:
            tree.interrupt()
            self._stages.abandon()
        if status != Status.SUCCESS:
            yield from context.until(self._has_stopped, lambda: "a cancelled tool does not stop")
            context.moved = context.now
            yield from context.frames()

    def _has_stopped(self) -> bool:
        return self._context.job is None or self._context.job.poll() is not None

    def _note_failure(self, error: StageError, call: ToolCall) -> None:
        context = self._context
        if not error.reported:
            context.report(error, context.stage.call if context.stage else call)
            context.running.clear()
        if error.code is Fault.UNAVAILABLE:
            raise TaskError(ErrorCode.NOT_READY, str(error))
        if error.code is Fault.NO_PLACEMENT and call != _FINAL_CHECK:
            call = self._graph.stages[self._graph.bundle(self._cursor).stop - 1]
        self._failures[call] += 1
        self._last_failure = str(error)

    def _monitor(self, stable_point: int) -> bool:
        """Test the rest of the plan against each new state. False if the bundle must stop now.

        When only later stages are affected, replanning starts at once, from the state that the
        bundle will leave, and the bundle runs on meanwhile.
        """
        context = self._context
        if context.situation.state == self._checked or not context.settings.verification:
            return True
        self._checked = context.situation.state
        aims, situation, stage = self._aims(), context.situation, context.planned
        start, rest = situation.state, self._graph.stages[self._cursor :]
        if stage:
            start, rest = start | stage.changes, rest[1:]
        bundle = rest[: len(rest) - (len(self._graph.stages) - stable_point)]
        committed = analyse(situation, bundle, (), start)
        if isinstance(committed, Flaw):
            return False
        if self._pending is None and (flaw := self._flaw(rest, aims, start)):
            self._start_replanning(self._cause(flaw), committed.final)
        return True

    def _flaw(self, rest: tuple[ToolCall, ...], aims: list[Condition], start: State) -> Flaw | None:
        """Whether the rest of the plan still works. New objects that leave it good are noted."""
        context = self._context
        found = analyse(context.situation, rest, aims, start)
        if isinstance(found, Flaw):
            return found
        if news := sorted(set(context.belief.tracks) - self._known):
            context.emit(Kind.IGNORED, f"{', '.join(news)}: the plan holds as it is")
            self._known |= set(news)
        return None

    def _cause(self, flaw: Flaw | None) -> str:
        """Why the plan has to change. A change that is no discovery is reported as such."""
        context = self._context
        if news := sorted(set(context.belief.tracks) - self._known):
            self._known |= set(news)
            return f"{', '.join(news)} found: {flaw}"
        if flaw and flaw.condition and not self._last_failure:
            evidence = (context.belief.variable(flaw.condition.key),)
            context.emit(
                Kind.DISTURBANCE, str(flaw), conditions=(flaw.condition,), evidence=evidence
            )
        return str(flaw)

    def _find_place_in_plan(self) -> Steps[None]:
        """At a stable point: go on, go back to the furthest stage that fits, or plan anew."""
        context, stages = self._context, self._graph.stages
        if self._pending:
            yield from self._adopt()
            stages = self._graph.stages
        if not context.settings.verification and self._known == set(context.belief.tracks):
            if self._banned.intersection(stages[self._cursor :]):
                yield from self._replan("a stage has failed too often")
            return
        aims, state, banned = self._aims(), context.situation.state, self._banned
        flaw = self._flaw(stages[self._cursor :], aims, state)
        blocked = next((call for call in stages[self._cursor :] if call in banned), None)
        if flaw or blocked:
            discovery = bool(set(context.belief.tracks) - self._known)
            reason = self._cause(flaw) if flaw else f"{blocked} has failed too often"
            fits = (
                index
                for index in reversed(range(len(stages) + 1))
                if not banned.intersection(stages[index:])
                and isinstance(analyse(context.situation, stages[index:], aims), TaskGraph)
            )
            if discovery or (index := next(fits, None)) is None:
                yield from self._replan(reason)
            else:
                self._cursor = index
                context.emit(Kind.RECOVERY, f"going on from {(*stages, 'the end')[index]}")
        self._last_failure = ""

    def _start_replanning(self, reason: str, start: State | None = None) -> None:
        context = self._context
        if self._plans > context.settings.replan_budget:
            if start is not None:
                return  # The bundle ends first, so that nothing is left in the gripper.
            message = f"no replans are left of {context.settings.replan_budget}: {reason}"
            raise TaskError(ErrorCode.REPLAN_BUDGET_SPENT, message)
        self._plans += 1
        self._known = set(context.belief.tracks)
        goal = self.wanted().conditions
        future = self._planner.plan(context.situation, goal, start, self._banned)
        self._pending = _Replanning(future, reason)

    def _adopt(self) -> Steps[bool]:
        """Take the pending plan on, if it passes L1 in the state that has come about."""
        context, pending = self._context, self._pending
        assert pending
        while not pending.future.done():
            yield
        plan, self._pending = pending.future.result(), None
        self.planner_s += plan.seconds
        if plan.unreachable and self._plans == 1:
            raise TaskError(ErrorCode.UNREACHABLE_GOAL, _explain(plan.unreachable))
        graph = analyse(context.situation, plan.stages)
        if isinstance(graph, Flaw):
            conditions = [graph.condition] if graph.condition else []
            evidence = [context.belief.variable(each.key) for each in conditions]
            error = StageError(Level.L1, Fault.NEED_UNMET, str(graph), conditions, evidence)
            context.report(error, graph.call or ToolCall())
            return False
        self._graph, self._cursor, self._unreachable = graph, 0, plan.unreachable
        steps = ", ".join(map(str, plan.stages)) or "nothing to do"
        context.emit(Kind.PLAN, f"{pending.reason} => {steps}", conditions=tuple(self._aims()))
        return True

    def _replan(self, reason: str) -> Steps[None]:
        self._start_replanning(reason)
        while not (yield from self._adopt()):
            self._start_replanning(reason)

    def _goal_observed(self) -> Steps[bool]:
        """See every goal condition afresh, but for what a closed lid now hides."""
        context = self._context
        if not context.settings.verification:
            return True

        def since(condition: Condition) -> float:
            if condition.name == "searched":
                return context.searched_since
            inside = ("open", (str(condition.target),))
            return 0.0 if context.situation.state.get(inside) is False else context.touched

        aims = self._aims()
        try:
            yield from self._stages.confirm(
                aims, since, Level.EXECUTION, Fault.EFFECT_UNSEEN, "the goal needs"
            )
        except StageError as error:
            self._note_failure(error, _FINAL_CHECK)
            if _FINAL_CHECK in self._banned:
                raise TaskError(ErrorCode.EXECUTION_FAILED, str(error)) from None
            return False
        finally:
            self._stages.abandon()
        return all(holds(each, context.situation.state) for each in self._aims())

    def _verdict(self) -> str:
        wanted, unmet = self.wanted(), self.unmet()
        if blocked := {each: why for each, why in self._unreachable.items() if each in unmet}:
            code = ErrorCode.EXECUTION_FAILED if self._banned else ErrorCode.UNREACHABLE_GOAL
            raise TaskError(code, _explain(blocked))
        if absent := [*wanted.missing, *(each.args[0] for each in wanted.lost)]:
            message = f"looked everywhere and did not find: {', '.join(dict.fromkeys(absent))}"
            raise TaskError(ErrorCode.OBJECT_NOT_FOUND, message)
        idle = all(
            each.name == "searched" or each in self._context.situation.stable
            for each in wanted.conditions
        )
        return "nothing of that kind was found, so nothing was moved" if idle else "the goal holds"


def _explain(unreachable: dict[Condition, str]) -> str:
    return "; ".join(f"cannot make {each}: {why}" for each, why in unreachable.items())
