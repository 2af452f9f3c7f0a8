"""Plays plans of several actions through the model, each from the state that the last one left."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensue.world_model.schema import Prediction, Query, Schema

type Step[S] = tuple[Schema[S, Any], Sequence[Any]]
"""A kind of action, with one candidate for each plan."""


@dataclass(frozen=True)
class Outlook[S]:
    state: S
    """At the end of a plan."""
    chance: float = 1.0
    """That every one of its stages succeeds."""
    familiar: bool = True


def imagine[S](
    state: S, steps: Sequence[Step[S]]
) -> Generator[Query, Prediction, list[Outlook[S]]]:
    """Yields a query for each step and is sent its answer, so the model may be in another node."""
    outlooks = [Outlook(state)] * len(steps[0][1])
    for number, (schema, candidates) in enumerate(steps):
        pairs = list(zip(outlooks, candidates, strict=True))
        if number:
            answer = yield _joined([schema.query(each.state, [next_]) for each, next_ in pairs])
        else:
            answer = yield schema.query(state, candidates)
        outlooks = [
            Outlook(
                schema.advance(each.state, candidate, answer.change(index)),
                each.chance * float(answer.chance[index]),
                each.familiar and bool(answer.familiar[index]),
            )
            for index, (each, candidate) in enumerate(pairs)
        ]
    return outlooks


def _joined(queries: Sequence[Query]) -> Query:
    first = queries[0]
    own = {name: np.concatenate([each.own[name] for each in queries]) for name in first.own}
    others = {name: np.concatenate([q.others[name] for q in queries]) for name in first.others}
    return Query(first.action, own, others)


def roll_out[S](
    predict: Callable[[Query], Prediction], state: S, steps: Sequence[Step[S]]
) -> list[Outlook[S]]:
    questions = imagine(state, steps)
    try:
        query = next(questions)
        while True:
            query = questions.send(predict(query))
    except StopIteration as end:
        return end.value
