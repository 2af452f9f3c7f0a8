"""From an answer that fits its schema to a goal or a plan, or to a question."""

from dataclasses import replace
from typing import Any

from ensue.language.questions import Asker
from ensue.llm.client import CallError
from ensue.planning.goals import Goal
from ensue.planning.operators import holds
from ensue.planning.situation import Situation
from ensue.state.calls import Fault, ToolCall
from ensue.state.dialogue import Reading, Unclear
from ensue.state.task import Clause, TaskError
from ensue.state.variables import Parameter

MAX_ACTIONS = 200
_SENTENCE = 300


def _sentence(text: str | None) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text or "").split())[:_SENTENCE]


def _raise_question(answer: Any, ask: Asker) -> None:
    if text := _sentence(answer["question"]):
        raise ask.freely(text)


def reading_of(answer: Any, request: str, situation: Situation, known: Reading) -> Reading:
    """``known`` is the offline reading, which is empty if the request was beyond it."""
    _raise_question(answer, Asker(request, situation))
    clauses = tuple(map(_clause, answer["goal"]))
    if not clauses:
        raise CallError(Fault.MODEL_INVALID, "the answer has neither a goal nor a question")
    try:
        Goal(clauses, situation.site)
    except TaskError as error:
        raise CallError(Fault.MODEL_INVALID, error.message) from None
    if difference := _difference(clauses, known, situation):
        raise CallError(Fault.MODEL_INVALID, f"the goal is not what was asked for: {difference}")
    why = _sentence(answer["why"])
    return replace(known, clauses=clauses, wordings=(), reasons=(why,) if why else ())


def _difference(clauses: tuple[Clause, ...], known: Reading, situation: Situation) -> str:
    """How a goal departs from a plain reading that leaves no choice, on what is in sight."""
    has_choice = known.reasons or any(each.quantifier == "some" for each in known.clauses)
    if not known.clauses or known.personal or has_choice:
        return ""
    try:
        given, plain = (
            Goal(each, situation.site).wanted(situation).conditions
            for each in (clauses, known.clauses)
        )
    except Unclear:  # One of the two readings needs a question, so the plain one is no measure.
        return ""
    added = (each for each in given if each not in plain and each.name != "searched")
    lacking = (each for each in plain if each not in given)
    return "; ".join(
        f"it {verb} {each}"
        for verb, conditions in (("adds", added), ("lacks", lacking))
        for each in conditions
        if not holds(each, situation.state)
    )


def _clause(given: Any) -> Clause:
    return Clause(
        given["what"],
        given["value"],
        given["variable"],
        given.get("quantifier", "all"),
        int(given.get("count", 1)),
        tuple(given.get("excluding", ())),
        tuple(Parameter(each["variable"], each["value"]) for each in given.get("where", ())),
        int(given["step"]),
    )


def actions_of(answer: Any, request: str, situation: Situation) -> tuple[ToolCall, ...]:
    _raise_question(answer, Asker(request, situation))
    if len(answer["actions"]) > MAX_ACTIONS:
        raise CallError(Fault.MODEL_INVALID, f"a plan may have {MAX_ACTIONS} actions at most")
    skills = situation.domain.skills
    return tuple(
        ToolCall(each["skill"], tuple(each["args"][arg] for arg in skills[each["skill"]].args))
        for each in answer["actions"]
    )
