"""One stage: check its needs (L2), run its tool, verify its effects."""

from collections.abc import Sequence

from ensue.executive.attesting import attest
from ensue.executive.context import Context, Stage, StageError
from ensue.executive.inspector import Inspector
from ensue.executive.practice import UNTRIED, Practice
from ensue.planning.operators import Effect, Operator, binding
from ensue.state.calls import Fault, Finished, Outcome, ToolCall
from ensue.state.events import Kind, Level
from ensue.state.variables import Condition
from ensue.tools.runner import SLOWEST, Steps

_APPROACHES = 3
_SLOWLY = 0.4


class Stages:
    def __init__(self, context: Context) -> None:
        self._context, self._observed = context, context.site.domain.observed
        self.practice, self.inspector = Practice(context), Inspector(context, self.look_closer)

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
            self._context.holds(Condition(*key, value, tolerance=slack[key]))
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
                if not context.holds(need):
                    yield from self._aside(ToolCall(on_demand[need.name], need.args))
            if not context.site.domain.skills[call.name].on_demand:
                yield from context.frames()
            if all(map(context.holds, wanted)):
                break
        if not context.settings.verification:
            yield from context.frames()
            return
        needs = list(binding(self._operator(call).needs, context.situation.state))
        arrived = context.moved

        def since(condition: Condition) -> float:
            """What is out of sight is taken from memory, but nothing is grasped from memory."""
            is_target = condition.name == "located"
            return arrived if is_target else self.inspector.searched_since(condition)

        yield from self.inspector.confirm(needs, since, Level.L2, Fault.NEED_UNMET, f"{call} needs")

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
            yield from self.inspector.see_afresh(seen, ended, f"{stage.call} should have made")
        else:
            yield from context.frames()
        for effect in (each for each in stage.effects if each.key[0] not in self._observed):
            if (yield from self._premises_held(effect, ended)):
                context.remember({effect.key: stage.changes[effect.key]})
        for lid in (each for each in seen if each.name == "open"):
            context.memory.lids[lid.args[0]] = bool(lid.target), ended
        verified = seen if observe else filter(context.holds, seen)
        evidence = tuple(context.belief.variable(each.key) for each in verified)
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
                yield from self.inspector.see_afresh(premises, ended, "")
            except StageError as error:
                if error.code is not Fault.EFFECT_UNSEEN:
                    raise
        return all(self._context.holds(each) for each in premises)

    def look_round(self, regions: Sequence[str], since: float) -> Steps[None]:
        """Have each open region in sight once more, for anything that has been put there."""
        context, visited = self._context, set[str]()
        while True:
            near = {name for name in regions if context.holds(Condition("near", (name,)))}
            visited |= near if context.holds(Condition("stowed", ())) else set()
            stale = [
                name
                for name in regions
                if name not in visited
                and context.holds(Condition("open", (name,)))
                and context.belief.variable(("searched", (name,))).observed < since
            ]
            if not stale:
                return
            visited.add(name := max(stale, key=near.__contains__))
            yield from self.look_closer(ToolCall("look", (name,)))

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
