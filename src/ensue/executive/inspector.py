"""Establishes that conditions hold: asks the verifier, and looks at what it cannot tell."""

from collections.abc import Callable, Sequence
from functools import partial

from ensue.executive.context import Context, StageError
from ensue.executive.verifier import Check, Verdict, verify
from ensue.state.calls import Fault, ToolCall
from ensue.state.events import Level
from ensue.state.task import ErrorCode, TaskError
from ensue.state.variables import Condition
from ensue.tools.runner import Steps

_VIEWS = 3
"""How many viewpoints are tried for one unknown condition."""
_ASK_AGAIN = 2.0
_PROPRIOCEPTIVE = ("held", "near", "stowed")

Since = Callable[[Condition], float]


class Inspector:
    def __init__(self, context: Context, look: Callable[[ToolCall], Steps[None]]) -> None:
        """``look`` runs a call of that skill as a stage."""
        self._context, self._observed, self._look = context, context.site.domain.observed, look

    def see_afresh(self, conditions: Sequence[Condition], time: float, claim: str) -> Steps[None]:
        """Confirm what was to be brought about, from what has been seen since that time."""
        since = partial(self._freshness, time)
        yield from self.confirm(conditions, since, Level.EXECUTION, Fault.EFFECT_UNSEEN, claim)

    def _freshness(self, time: float, condition: Condition) -> float:
        """Since when a condition must have been seen: that time, unless a closed lid hides it."""
        situation = self._context.situation
        place = str(condition.target)
        around = place, situation.state.get(("at", (place,)))
        if any(situation.state.get(("open", (str(each),))) is False for each in around):
            return 0.0
        return self.searched_since(condition) or time

    def searched_since(self, condition: Condition) -> float:
        return self._context.searched_since if condition.name == "searched" else 0.0

    def confirm(
        self, conditions: Sequence[Condition], since: Since, level: Level, code: Fault, claim: str
    ) -> Steps[None]:
        """Establish that conditions hold, looking where they are unknown, or raise."""
        context = self._context
        remembered = [
            c for c in conditions if c.name not in self._observed and not context.holds(c)
        ]
        if remembered:
            raise StageError(level, code, f"{claim} {remembered[0]}", remembered)
        # A need that something be elsewhere is met by an object that has vanished.
        checks = [
            Check(each, since(each))
            for each in conditions
            if each.name in self._observed and not (each.relation == "!=" and context.holds(each))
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
            yield from self._look(look.having(attempt=float(view)))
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
        return look is None or self._context.holds(Condition("near", look.args))


def _is_false(condition: Condition, truth: bool | None) -> bool:
    """A region that has not been searched yet only needs a better look."""
    return truth is False and condition.name != "searched"
