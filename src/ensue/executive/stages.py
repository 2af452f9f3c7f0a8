"""One stage: check its needs (L2), run its tool, verify its effects. Unknowns are looked at."""

from collections.abc import Callable, Sequence
from functools import partial

from ensue.executive.attesting import attest
from ensue.executive.context import Context, Stage, StageError
from ensue.executive.practice import UNTRIED, Practice
from ensue.executive.verifier import Check, Verdict, verify
from ensue.planning.operators import Effect, Operator, binding, holds
from ensue.state.calls import Fault, Finished, Outcome, ToolCall
from ensue.state.events import Kind, Level
from ensue.state.task import ErrorCode, TaskError
from ensue.state.variables import Condition
from ensue.tools.runner import SLOWEST, Steps

_VIEWS = 3
"""How many viewpoints are tried for one unknown condition."""
_APPROACHES = 3
_SLOWLY = 0.4
_ASK_AGAIN = 2.0
_PROPRIOCEPTIVE = ("held", "near", "stowed")

Since = Callable[[Condition], float]


class Stages:
    def __init__(self, context: Context) -> None:
        self._context, self._observed = context, context.site.domain.observed
        self.practice = Practice(context)

    def _operator(self, call: ToolCall) -> Operator:
        situation = self._context.situation
        operator = situation.operator(call, situation.state)
        if operator is None:
            raise StageError(Level.L2, Fault.NEED_UNMET, f"{call} is not possible any more")
        return operator

    def is_needless(self, call: ToolCall) -> bool:
        """Whether all that a stage would bring about holds already."""
        situation = self._context.situation
        operator = situation.operator(call, situation.state)
        if operator is None or not operator.effects:
            return False
        changes = operator.changes(situation.state)
        slack = {each.key: each.tolerance for each in operator.effects}
        return all(
            self._holds(Condition(*key, value, tolerance=slack[key]))
            for key, value in changes.items()
        )

    def prepare(self, call: ToolCall) -> Steps[None]:
        """L2: see to the needs that are met on demand, then check them all against the scene."""
        context = self._context
        on_demand = context.site.domain.on_demand
        # The look on arrival may show the furniture elsewhere, and its station with it.
        for _ in range(_APPROACHES):
            wanted = [n.then for n in self._operator(call).needs if n.then.name in on_demand]
            for need in wanted:
                if not self._holds(need):
                    yield from self._aside(ToolCall(on_demand[need.name], need.args))
            if not context.site.domain.skills[call.name].on_demand:
                yield from context.frames()
            if all(map(self._holds, wanted)):
                break
        if not context.settings.verification:
            yield from context.frames()
            return
        needs = list(binding(self._operator(call).needs, context.situation.state))
        arrived = context.moved

        def since(condition: Condition) -> float:
            """What is out of sight is taken from memory, but nothing is grasped from memory."""
            return arrived if condition.name == "located" else self._searched_since(condition)

        yield from self.confirm(needs, since, Level.L2, Fault.NEED_UNMET, f"{call} needs")

    def act(self, call: ToolCall, planned: bool = True) -> Steps[None]:
        """Run the tool, for as long as the skill declares and its invariants hold."""
        context, skill = self._context, self._context.site.domain.skills[call.name]
        call = call.having(**self.practice.parameters(call))
        is_untried = bool(call.get(UNTRIED, False))
        if (context.task.confirm or is_untried) and skill.tool != "wait":
            warning = ", which has never run on this robot as it is now" if is_untried else ""
            context.memory.pause(f"next is {call}{warning}")
            yield from context.leave_to_move()
            yield from self.prepare(call)
        self._check_pause()
        operator, state = self._operator(call), context.situation.state
        handled = {state.get(("held", ())), *call.args[:1]} if call.name != "navigate" else set()
        is_careful = is_untried or handled & context.delicate
        speed = max(context.speed * (_SLOWLY if is_careful else 1.0), SLOWEST)
        call = call.having(speed=speed) if speed < 1 else call
        context.stages_begun += 1
        effects = operator.firing(state)
        context.running.append(
            Stage(
                context.stages_begun,
                call,
                effects,
                operator.changes(state),
                planned,
                context.belief,
            )
        )
        targets = [effect.target for effect in effects if not effect.relative]
        context.emit(Kind.STAGE_STARTED, str(call), conditions=tuple(targets))
        context.memory.journal.attempt(context.task_id, context.stages_begun, call, context.belief)
        context.commit()
        tool = ToolCall(skill.tool or call.name, call.args, call.parameters)
        context.job = Finished(Outcome()) if tool.name == "wait" else context.robot.start(tool)
        invariants = list(binding(operator.invariants, state))
        began, most = context.now, skill.duration.most / speed
        try:
            while (outcome := context.job.poll()) is None or (
                outcome.ok and context.now < began + skill.duration.least
            ):
                self._check_pause()
                self._watch(invariants)
                if context.now > began + most:
                    message = f"{call} took longer than {most:g} s"
                    raise StageError(Level.EXECUTION, Fault.TIMEOUT, message)
                yield
        finally:
            context.job.cancel()
            context.moved = context.now
            if not skill.on_demand and tool.name != "look":
                context.touched = context.now
        if not outcome.ok:
            evidence = [context.belief.variable(each.key) for each in targets]
            raise StageError(Level.EXECUTION, outcome.code, outcome.message, targets, evidence)

    def _check_pause(self) -> None:
        if reason := self._context.memory.paused:
            raise StageError(Level.EXECUTION, Fault.PAUSED, reason)

    def _watch(self, invariants: Sequence[Condition]) -> None:
        if not self._context.settings.verification:
            return
        for condition in invariants:
            variable = self._context.belief.variable(condition.key)
            if condition.test(variable.value) is False:
                message = f"{condition} stopped holding"
                raise StageError(
                    Level.EXECUTION, Fault.INVARIANT_BROKEN, message, [condition], [variable]
                )

    def conclude(self, observe: bool = True) -> Steps[None]:
        """Verify the running stage's effects from new observations, and only then record them."""
        context, stage = self._context, self._context.stage
        assert stage
        ended = context.moved
        seen = [e.target for e in stage.effects if e.key[0] in self._observed and not e.relative]
        said = ""
        if observe and context.settings.verification:
            said = yield from attest(context, stage, ended)
            yield from self.confirm(
                seen,
                partial(self.freshness, ended),
                Level.EXECUTION,
                Fault.EFFECT_UNSEEN,
                f"{stage.call} should have made",
            )
        else:
            yield from context.frames()
        for effect in (each for each in stage.effects if each.key[0] not in self._observed):
            if (yield from self._premises_held(effect, ended)):
                context.remember({effect.key: stage.changes[effect.key]})
        for lid in (each for each in seen if each.name == "open"):
            context.memory.lids[lid.args[0]] = bool(lid.target), ended
        evidence = tuple(context.belief.variable(each.key) for each in seen)
        context.emit(
            Kind.STAGE_DONE, f"{stage.call}: {said}" if said else str(stage.call), evidence=evidence
        )
        self.practice.succeeded(stage.call)
        context.running.pop()

    def _premises_held(self, effect: Effect, ended: float) -> Steps[bool]:
        """Meat is cooked only if it really was in the grill, which shows once that is open."""
        premises = [each for each in effect.when if each.name in self._observed]
        if self._context.settings.verification:
            try:
                since = partial(self.freshness, ended)
                yield from self.confirm(premises, since, Level.EXECUTION, Fault.EFFECT_UNSEEN, "")
            except StageError as error:
                if error.code is not Fault.EFFECT_UNSEEN:
                    raise
        return all(self._holds(each) for each in premises)

    def freshness(self, time: float, condition: Condition) -> float:
        """Since when a condition must have been seen: that time, unless a closed lid hides it."""
        situation = self._context.situation
        place = str(condition.target)
        around = place, situation.state.get(("at", (place,)))
        if any(situation.state.get(("open", (str(each),))) is False for each in around):
            return 0.0
        return self._searched_since(condition) or time

    def look_round(self, regions: Sequence[str], since: float) -> Steps[None]:
        """Have each open region in sight once more, for anything that has been put there."""
        context, visited = self._context, set[str]()
        while True:
            near = {name for name in regions if self._holds(Condition("near", (name,)))}
            visited |= near if self._holds(Condition("stowed", ())) else set()
            stale = [
                name
                for name in regions
                if name not in visited
                and self._holds(Condition("open", (name,)))
                and context.belief.variable(("searched", (name,))).observed < since
            ]
            if not stale:
                return
            visited.add(name := max(stale, key=near.__contains__))
            yield from self._aside(ToolCall("look", (name,)), observe=False)

    def look_closer(self, look: ToolCall) -> Steps[None]:
        yield from self._aside(look, observe=False)

    def _aside(self, call: ToolCall, observe: bool = True) -> Steps[None]:
        """Run a stage that is not in the plan, in the midst of one that is."""
        depth = len(self._context.running)
        try:
            yield from self.prepare(call)
            yield from self.act(call, planned=False)
            yield from self.conclude(observe)
        except StageError as error:
            self._context.report(error, call)
            del self._context.running[depth:]
            raise

    def abandon(self) -> None:
        """Record that the running stages, if any, were cut short."""
        while self._context.stage:
            self._context.emit(Kind.STAGE_INTERRUPTED, str(self._context.stage.call))
            self._context.running.pop()

    def _holds(self, condition: Condition) -> bool:
        return holds(condition, self._context.situation.state)

    def _searched_since(self, condition: Condition) -> float:
        return self._context.searched_since if condition.name == "searched" else 0.0

    def confirm(
        self, conditions: Sequence[Condition], since: Since, level: Level, code: Fault, claim: str
    ) -> Steps[None]:
        """Establish that conditions hold, looking where they are unknown, or raise."""
        context = self._context
        remembered = [c for c in conditions if c.name not in self._observed and not self._holds(c)]
        if remembered:
            raise StageError(level, code, f"{claim} {remembered[0]}", remembered)
        # A need that something be elsewhere is met by an object that has vanished.
        checks = [
            Check(each, since(each))
            for each in conditions
            if each.name in self._observed and not (each.relation == "!=" and self._holds(each))
        ]
        verdict = yield from self._ask(checks)
        if not all(verdict.truths):
            yield from context.frames()
            verdict = yield from self._ask(checks)
        views: dict[Condition, int] = {}
        while not all(verdict.truths):
            open_checks = [
                (check.condition, truth, variable)
                for check, truth, variable in zip(
                    checks, verdict.truths, verdict.evidence, strict=True
                )
                if not truth
            ]
            # False outranks unknown, and what is at hand is looked at before the base drives off.
            condition, truth, variable = min(
                open_checks, key=lambda each: (not _is_false(*each[:2]), not self._is_near(each[0]))
            )
            look = self._look_for(condition)
            view = views[condition] = views.get(condition, -1) + 1
            if _is_false(condition, truth) or look is None or view >= _VIEWS:
                seen = str(variable) if truth is False else "that could not be seen"
                raise StageError(
                    level, code, f"{claim} {condition}, but {seen}", [condition], [variable]
                )
            yield from self._aside(look.having(attempt=float(view)), observe=False)
            verdict = yield from self._ask(checks)

    def _ask(self, checks: list[Check]) -> Steps[Verdict]:
        """The verifier's verdict, with its belief and this node's both newer than the last move."""
        context = self._context
        if not checks:
            return verify(context.belief, checks)
        yield from context.state_from(context.moved)
        wanted = context.belief.stamp, context.belief.looked
        limit = context.now + context.settings.patience
        while True:
            # A verifier that has died and come back knows nothing of an earlier question.
            answer = context.robot.verify(checks)
            yield from context.wait(_ASK_AGAIN, unless=answer.done)
            verdict = answer.result() if answer.done() else None
            if verdict and verdict.stamp >= wanted[0] and verdict.looked >= wanted[1]:
                yield from context.state_from(verdict.stamp)
                return verdict
            if context.now > limit:
                cause = "does not receive the state" if verdict else "does not answer"
                raise TaskError(ErrorCode.NOT_READY, f"the verifier {cause}")
            yield

    def _look_for(self, condition: Condition) -> ToolCall | None:
        """The look that would settle a condition."""
        if condition.name in _PROPRIOCEPTIVE or not condition.args:
            return None
        situation, thing = self._context.situation, condition.args[0]
        track = situation.belief.tracks.get(thing)
        if track and condition.name not in ("open", "room", "searched"):
            reachable = track.region in situation.regions and not track.lost
            return ToolCall("look", (track.region,)).having(focus=thing) if reachable else None
        return ToolCall("look", (thing,)) if thing in situation.regions else None

    def _is_near(self, condition: Condition) -> bool:
        look = self._look_for(condition)
        return look is None or self._holds(Condition("near", look.args))


def _is_false(condition: Condition, truth: bool | None) -> bool:
    """A region that has not been searched yet only needs a better look."""
    return truth is False and condition.name != "searched"
