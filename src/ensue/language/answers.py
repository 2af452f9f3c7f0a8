"""Turns the answer to a question into a mended request."""

from dataclasses import replace

from ensue.language import english
from ensue.language.grammar.speech import ACTIONS
from ensue.language.lexicon import Lexicon, Token, check_length
from ensue.state.dialogue import NeedsAnswer, Question
from ensue.state.task import ErrorCode, TaskError

_DOUBTS = {"unknown", "not", "isnt", "except", "or", "if", "leave", "stays"}
_AGAIN = "I did not understand that answer. "


def mend(question: Question, answer: str, lexicon: Lexicon) -> str:
    """Raises the question once more unless the answer is one of its choices, or a new request."""
    tokens = [token for token in lexicon.tokens(answer) if token.role not in ("comma", "stop")]
    roles = {token.role for token in tokens}
    words = tuple(word for token in tokens for word in token.words if token.text != "please")
    said = {key for key, phrases in english.ANSWERS.items() if words in phrases}
    is_refusal = "no" in said and "yes" in question.choices and "no" not in question.choices
    if "cancel" in said or is_refusal:
        raise TaskError(ErrorCode.CANCELLED, "called off by its answer")
    has_object = roles & {"thing", "anything", "tidy", "open", "close", "clear"}
    if roles & (ACTIONS | {"goes"}) and has_object and not (question.is_open or question.about):
        request = answer
    elif chosen := _chosen(question, tokens, said):
        request = chosen
    elif question.frame and tokens:
        start = next((each for each in tokens if each.role != "no"), tokens[0]).span[0]
        request = answer[0 if question.is_open else start :].strip(" .!").join(question.frame)
    else:
        raise NeedsAnswer(replace(question, text=_AGAIN + question.text.removeprefix(_AGAIN)))
    check_length(request, "request with its answers")
    return request


def _chosen(question: Question, tokens: list[Token], said: set[str]) -> str | None:
    """The request that follows, if the answer is plainly one of the choices."""
    choices, regions = question.choices, {t.meaning for t in tokens if t.role == "region"}
    if not said and (regions - set(choices) or any(token.role in _DOUBTS for token in tokens)):
        return None
    # In "the mug on the table", the kind only repeats what was asked about.
    named = {str(token.meaning) for token in tokens if token.role in ("region", "thing")}
    loosely = {
        key
        for key, phrases in english.ANSWERS.items()
        if any(token.words in phrases for token in tokens)
    }
    chosen = {choices[key] for key in said or (named & set(choices)) or loosely if key in choices}
    return chosen.pop() if len(chosen) == 1 and not (question.frame and named) else None
