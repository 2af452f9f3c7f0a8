"""The core of the verifier node: tests conditions against what has been observed, and when."""

from collections.abc import Sequence
from dataclasses import dataclass

from ensue.state.belief import Belief
from ensue.state.variables import Condition, Variable


@dataclass(frozen=True)
class Check:
    condition: Condition
    since: float
    """An observation older than this counts as unknown."""


@dataclass(frozen=True)
class Verdict:
    truths: tuple[bool | None, ...]
    evidence: tuple[Variable, ...]
    stamp: float
    looked: float
    """Both of the belief that was used."""


def verify(belief: Belief, checks: Sequence[Check]) -> Verdict:
    evidence = tuple(belief.variable(check.condition.key) for check in checks)
    truths = tuple(
        check.condition.test(variable.value) if variable.observed >= check.since else None
        for check, variable in zip(checks, evidence, strict=True)
    )
    return Verdict(truths, evidence, belief.stamp, belief.looked)
