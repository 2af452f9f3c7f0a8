"""How a tool consults the world model. Without an answer, it does what it would have done."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, Protocol

from ensue.tools.runner import Senses, Steps
from ensue.world_model.rollout import Outlook, Step, imagine
from ensue.world_model.schema import Prediction, Query

_PATIENCE = 0.5
"""Seconds."""
_BETTER = 0.02
"""A candidate goes before the tool's own first choice only for this much more of a chance."""


class Foresight(Protocol):
    def ask(self, query: Query) -> Future[Prediction | None]:
        """The result is None if the model is down, or refuses the query."""


def consult(foresight: Foresight | None, senses: Senses, query: Query) -> Steps[Prediction | None]:
    if foresight is None:
        return None
    answer = foresight.ask(query)
    yield from senses.wait(_PATIENCE, unless=answer.done)
    return answer.result() if answer.done() else None


def foresee[S](
    foresight: Foresight | None, senses: Senses, state: S, steps: Sequence[Step[S]]
) -> Steps[list[Outlook[S]] | None]:
    """An outlook for each plan, or None if the model does not answer."""
    if foresight is None:
        return None
    questions = imagine(state, steps)
    try:
        query = next(questions)
        while True:
            if not (prediction := (yield from consult(foresight, senses, query))):
                return None
            query = questions.send(prediction)
    except StopIteration as end:
        return end.value


def best(outlooks: Sequence[Outlook[Any]] | None) -> int:
    """Which candidate to take. The first is the tool's own, and stays if the model abstains."""
    if not (outlooks and outlooks[0].familiar):
        return 0
    chances = [each.chance if each.familiar else 0.0 for each in outlooks]
    return next(n for n, chance in enumerate(chances) if chance >= max(chances) - _BETTER)
