"""A skill's own verifier, from another package, has the last word on whether a stage is done."""

from collections.abc import Callable
from dataclasses import dataclass

from ensue.executive.context import Context, Stage, StageError
from ensue.model import plugins
from ensue.model.domain import Domain
from ensue.state.belief import Belief
from ensue.state.calls import Fault, Outcome, ToolCall
from ensue.state.events import Level
from ensue.tools.runner import Steps

_PATIENCE = 5.0
"""Seconds for which a verifier may say that it cannot tell yet."""


@dataclass(frozen=True)
class Attempt:
    call: ToolCall
    before: Belief
    """As the tool began."""
    after: Belief
    """The newest. Every camera has looked since the tool ended."""
    ended: float
    """When that was, on the robot's clock."""


Verifier = Callable[[Attempt], Outcome | None]
"""None if it cannot tell yet. It must not block."""


def verifiers(domain: Domain) -> dict[str, Verifier]:
    """By the skill that names each."""
    named = ((name, skill.verifier) for name, skill in domain.skills.items())
    return {name: plugins.load("verifiers", each) for name, each in named if each}


def attest(context: Context, stage: Stage, ended: float) -> Steps[str]:
    """Gives what the verifier has to say, or raises."""
    if not (verifier := verifiers(context.site.domain).get(stage.call.name)):
        return ""
    yield from context.frames()
    limit = context.now + _PATIENCE
    while (outcome := verifier(Attempt(stage.call, stage.before, context.belief, ended))) is None:
        if context.now > limit:
            outcome = Outcome(Fault.EFFECT_UNSEEN, "its verifier cannot tell")
            break
        yield
    if not outcome.ok:
        targets = [each.target for each in stage.effects if not each.relative]
        message = f"{stage.call} is not verified: {outcome.message}"
        raise StageError(Level.EXECUTION, outcome.code, message, targets)
    return outcome.message
