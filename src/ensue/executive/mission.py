"""The executive's loop: follow the plan while it is good, and mend it when it is not."""

from collections import Counter

from py_trees.common import Status

from ensue.executive.agenda import Agenda
from ensue.executive.context import Context, StageError
from ensue.executive.conversation import Conversation
from ensue.executive.remedies import REGRASP, Remedies
from ensue.executive.stages import Stages
from ensue.executive.strangers import Strangers
from ensue.executive.tree import BundleTree
from ensue.planning.graph import Flaw, TaskGraph, analyse
from ensue.planning.operators import State, binding, holds
from ensue.state.calls import SEIZED, Fault, ToolCall
from ensue.state.events import Kind
from ensue.state.task import ErrorCode, TaskError
from ensue.tools.runner import Steps

_FINAL_CHECK = ToolCall("verify_goal")
_SETTLING = 0.4
"""Seconds before the last look, in which what was just let go can still topple."""
_FOR_A_PERSON = (*SEIZED, Fault.HALTED, Fault.NOT_CLEAR)
"""Only a person can tell whether it is safe to go on after these, so they latch a pause."""
_BLAMELESS = (*_FOR_A_PERSON, Fault.PAUSED, Fault.UNAVAILABLE, Fault.SCENE_CHANGED)
_SETBACKS = 20
"""How often in a row a stage may be cut short by a change of scene, at no cost to it."""
_SAME_OUTAGE = 6
_AFTER_OUTAGE = 0.5


class Mission:
    def __init__(self, context: Context, agenda: Agenda, conversation: Conversation) -> None:
        self._context, self._agenda, self._conversation = context, agenda, conversation
        self._stages = Stages(context)
        self._remedies = Remedies(context)
        self._setbacks: Counter[str] = Counter()
        """The changes of scene and the outages that have cut stages short since one was done."""
        self._checked: State = {}
        self._explained = False
        """Whether an event has already said why the plan is about to be mended."""

    def run(self) -> Steps[str]:
        """Returns a message on success, and raises ``TaskError`` otherwise."""
        agenda, strangers = self._agenda, Strangers(self._context, self._agenda)
        self._note_lids()
        yield from agenda.replan("first plan")
        self._conversation.learn()
        if self._context.task.plan_only:
            return "planned for what is in sight, and moved nothing"
        while True:
            is_left = agenda.cursor < len(agenda.stages)
            if not self._context.belief.held and (look := strangers.closer_look(not is_left)):
                yield from self._look_closer(look)
            elif is_left:
                yield from self._run_bundle()
            elif agenda.forgive():
                yield from agenda.replan("what was given up may work now that things have moved")
            elif (yield from self._goal_observed()):
                strangers.ask()
                return agenda.conclusion()
            if (yield from self._conversation.follow_profile()):
                agenda.discard_replanning()
                yield from agenda.replan("the user's preferences have changed")
            yield from self._find_place_in_plan()

    def _look_closer(self, look: ToolCall) -> Steps[None]:
        try:
            yield from self._stages.look_closer(look)
        except StageError as error:
            self._note_failure(error, look)
            yield from self._regroup(error)
        finally:
            self._stages.abandon()

    def _parameters(self, call: ToolCall) -> dict[str, float]:
        return self._remedies.parameters(call, self._agenda.failures[call])

    def _run_bundle(self) -> Steps[None]:
        """Run to the next stable point, unless a stage fails or the bundle stops making sense."""
        agenda = self._agenda
        assert agenda.graph
        tree = BundleTree(agenda.graph, agenda.cursor, self._stages, self._parameters)
        try:
            while True:
                self._note_lids()
                status = tree.tick()
                for call in agenda.stages[agenda.cursor : tree.cursor]:
                    self._remedies.succeeded(call)
                    self._setbacks.clear()
                agenda.cursor = tree.cursor
                if status != Status.RUNNING or not self._monitor(tree.stop):
                    break
                yield
            if status == Status.FAILURE:
                # A pick that finds no grasp to suit its destination has failed for the place.
                unplaceable = tree.error.code is Fault.NO_PLACEMENT
                blamed = agenda.stages[tree.stop - 1 if unplaceable else agenda.cursor]
                self._note_failure(tree.error, blamed)
                self._stages.practice.failed(blamed, tree.error)
                if tree.error.code not in _BLAMELESS and blamed not in agenda.banned:
                    self._remedy(blamed, tree.error.code)
        finally:
            tree.interrupt()
            self._stages.abandon()
        if status != Status.SUCCESS:
            agenda.discard_replanning()
            yield from self._regroup(tree.error if status == Status.FAILURE else None)

    def _remedy(self, call: ToolCall, fault: Fault) -> None:
        if self._remedies.failed(call, fault) == REGRASP:
            self._agenda.regrasp(call.args[0])

    def _note_failure(self, error: StageError, call: ToolCall) -> None:
        context = self._context
        if not error.reported and error.code is not Fault.PAUSED:
            context.report(error, context.stage.call if context.stage else call)
            context.running.clear()
        if error.code in _FOR_A_PERSON:
            context.memory.pause(str(error))
        if error.code is Fault.REJECTED:
            raise TaskError(ErrorCode.STOPPED, f"{error}; paused until resumed")
        self._setbacks[str(error)] += error.code in (Fault.SCENE_CHANGED, Fault.UNAVAILABLE)
        restless = error.code is Fault.SCENE_CHANGED and self._setbacks.total() > _SETBACKS
        self._agenda.failures[call] += error.code not in _BLAMELESS or restless
        self._explained = True

    def _regroup(self, error: StageError | None) -> Steps[None]:
        """Wait until the robot stands, may move, is whole, and has seen the scene as it is now."""
        context = self._context
        yield from context.until(context.has_stopped, lambda: "a cancelled tool does not stop")
        if context.job and (ending := context.job.poll()) and ending.code in SEIZED:
            context.memory.pause(ending.message)
        context.job = None
        if error and error.code is Fault.UNAVAILABLE:
            if (repeats := self._setbacks[str(error)]) > _SAME_OUTAGE:
                raise TaskError(ErrorCode.NOT_READY, str(error))
            yield from context.wait(_AFTER_OUTAGE * repeats)
        is_prompt = error is None or error.code is Fault.SCENE_CHANGED
        while context.memory.paused or context.robot.trouble():
            is_prompt = False
            yield from context.leave_to_move()
            yield from context.until(
                lambda: context.memory.paused or not context.robot.trouble(), context.robot.trouble
            )
        # A bundle that was stopped for something seen is mended on the strength of that sight.
        context.moved = context.belief.looked if is_prompt else context.now
        yield from context.frames()

    def _monitor(self, stable_point: int) -> bool:
        """Test the rest of the plan against each new state. False if the bundle must stop now.

        When a discovery affects only later stages, replanning starts at once, from the state that
        the bundle will leave, and the bundle runs on meanwhile.
        """
        context, agenda = self._context, self._agenda
        if context.situation.state == self._checked:
            return True
        situation, first = context.situation, agenda.cursor
        self._checked = start = situation.state
        if context.planned:
            start, first = start | context.planned.changes, first + 1
        committed = analyse(situation, agenda.stages[first:stable_point], (), start)
        if isinstance(committed, Flaw):
            return not context.settings.verification
        if agenda.news and agenda.has_budget and not agenda.is_replanning:
            rest = analyse(situation, agenda.stages[first:], agenda.aims(), start)
            if isinstance(rest, Flaw):
                agenda.start_replanning(f"{agenda.news} found: {rest}", committed.final)
            agenda.dismiss_news()
        return True

    def _note_lids(self) -> None:
        """A lid that anyone opens or shuts, or that falls, has the effects of that skill."""
        context = self._context
        for name in context.site.containers:
            key = ("open", (name,))
            is_open = context.situation.state.get(key)
            if is_open is None or (context.planned and key in context.planned.changes):
                continue
            was_open, since = context.memory.lids.get(name, (is_open, context.now))
            turned = was_open != is_open
            context.memory.lids[name] = bool(is_open), context.now if turned else since
            if turned:
                # Meat cooks under a shut lid whether or not the robot is there to wait for it.
                skills = context.site.domain.skills.items()
                waits = (
                    n
                    for n, s in skills
                    if s.tool == "wait" and s.duration.least <= context.now - since
                )
                for skill in waits if is_open else ():
                    self._assume(ToolCall(skill, (name,)), if_possible=True)
                self._assume(ToolCall("open" if is_open else "close", (name,)))

    def _assume(self, call: ToolCall, if_possible: bool = False) -> None:
        situation = self._context.situation
        if operator := situation.operator(call, situation.state):
            needs = (
                each for each in binding(operator.needs, situation.state) if each.name != "open"
            )
            if not if_possible or all(holds(each, situation.state) for each in needs):
                self._context.remember(operator.changes(situation.state))

    def _find_place_in_plan(self) -> Steps[None]:
        """At a stable point: go on, go back to the furthest stage that fits, or plan anew."""
        context, agenda = self._context, self._agenda
        self._note_lids()
        if agenda.is_replanning:
            yield from agenda.adopt()
        explained, self._explained = self._explained, False
        if not (context.settings.verification or explained or agenda.news):
            return
        aims, banned = agenda.aims(), agenda.banned

        def obstacle(first: int) -> Flaw | ToolCall | None:
            found = analyse(context.situation, agenda.stages[first:], aims)
            hopeless = (call for call in agenda.stages[first:] if call in banned)
            return next(hopeless, None) if isinstance(found, TaskGraph) else found

        match obstacle(agenda.cursor):
            case None:
                agenda.dismiss_news()
            case ToolCall() as call:
                yield from agenda.replan(f"{call} has failed too often")
            case flaw if agenda.news:
                yield from agenda.replan(f"{agenda.news} found: {flaw}")
            case Flaw() as flaw:
                if not explained and flaw.condition:
                    evidence = (context.belief.variable(flaw.condition.key),)
                    context.emit(
                        Kind.DISTURBANCE, str(flaw), conditions=(flaw.condition,), evidence=evidence
                    )
                fits = (at for at in range(len(agenda.stages), -1, -1) if not obstacle(at))
                if (first := next(fits, None)) is None:
                    yield from agenda.replan(str(flaw))
                else:
                    agenda.cursor = first
                    context.emit(
                        Kind.RECOVERY, f"going on from {(*agenda.stages, 'the end')[first]}"
                    )

    def _goal_observed(self) -> Steps[bool]:
        """See every goal condition afresh, but for what a closed lid now hides."""
        context, agenda = self._context, self._agenda
        if not context.settings.verification:
            return True
        yield from context.wait(_SETTLING)
        context.moved = began = context.now
        try:
            yield from self._stages.inspector.see_afresh(agenda.aims(), began, "the goal needs")
            searched = (each.args[0] for each in agenda.aims() if each.name == "searched")
            yield from self._stages.look_round(list(searched), began)
        except StageError as error:
            self._note_failure(error, _FINAL_CHECK)
            if _FINAL_CHECK in agenda.banned:
                raise TaskError(ErrorCode.EXECUTION_FAILED, str(error)) from None
            self._stages.abandon()
            yield from self._regroup(error)
            return False
        finally:
            self._stages.abandon()
        # Those last looks may have found something new.
        return all(map(context.holds, agenda.aims()))
