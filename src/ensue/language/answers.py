"""Turns the answer to a question into a mended request. An answer is read whole, or not at all."""

from dataclasses import replace

from ensue.language import english
from ensue.language.grammar.speech import ACTIONS
from ensue.language.lexicon import Lexicon, Token, check_length, words_of
from ensue.language.mentions import Tasks, mentions
from ensue.state.belief import is_object
from ensue.state.dialogue import NeedsAnswer, Question
from ensue.state.task import ErrorCode, TaskError

_SLIGHT = {"comma", "stop", "filler", "greeting", "sorry", "speaker", "wish", "only", "instead"}
_FRAMING = {"the", "a", "one", "ones", "it", "them", "that", "is", "goes", "put", "move", "and"}
_COURTESIES = ("please", "thanks", "thank you")
_ORDINALS = [(("1",), ("first",)), (("2",), ("second",)), (("3",), ("third",))]
_AGAIN = "I did not understand that answer. "


def mend(question: Question, answer: str, request: str, lexicon: Lexicon, tasks: Tasks) -> str:
    """Raises the question once more unless the answer is one of its choices, or a new request."""
    tokens = [token for token in lexicon.tokens(answer) if token.role not in ("comma", "stop")]
    words = words_of(token for token in tokens if token.text not in _COURTESIES)
    said = {key for key, phrases in english.ANSWERS.items() if words in phrases}
    if set_phrase := next((key for key in question.choices if key in said), None):
        mended = question.choices[set_phrase]
    elif "cancel" in said or ("no" in said and "yes" in question.choices):
        raise TaskError(ErrorCode.CANCELLED, "called off by its answer")
    elif question.is_open:
        mended = answer.strip(" .!").join(question.frame or ())
    elif chosen := _chosen(question, tokens, lexicon):
        mended = chosen
    elif not question.about and _replaces(question, tokens, request, lexicon, tasks):
        mended = answer
    elif question.frame and any(token.role == "thing" for token in tokens):
        start = next(token for token in tokens if token.role != "no").span[0]
        mended = answer[start:].strip(" .!").join(question.frame)
    else:
        raise NeedsAnswer(replace(question, text=_AGAIN + question.text.removeprefix(_AGAIN)))
    check_length(mended, "request with its answers")
    return mended


def _replaces(
    question: Question, tokens: list[Token], request: str, lexicon: Lexicon, tasks: Tasks
) -> bool:
    """Whether an answer is a request that leaves out nothing that the old one was sure of."""
    roles, named = {token.role for token in tokens}, {token.meaning for token in tokens}
    has_object = roles & {"thing", "anything", "tidy", "open", "close", "clear"}
    is_whole = roles & (ACTIONS | {"goes"}) or {"thing", "region"} <= roles
    earlier = {token.meaning for token in lexicon.tokens(request) if token.role == "thing"}
    if not (question.choices or question.frame):
        return bool(is_whole and has_object) or any(mentions(words_of(tokens), tasks, lexicon))
    return bool(roles & ACTIONS and has_object and earlier <= named)


def _chosen(question: Question, tokens: list[Token], lexicon: Lexicon) -> str | None:
    """The request that follows, if every word of the answer goes towards one of the choices."""
    choices = question.choices
    objects = [key for key in choices if is_object(key) and " " not in key]
    kept = [token for token in tokens if token.role not in _SLIGHT | _FRAMING]
    if objects:  # In "the mug on the table", the kind only repeats what was asked about.
        repeats = [t for t in kept[:1] if any(f"{t.meaning}#" in each for each in objects)]
        kept = kept[len(repeats) :] or kept
        kept = [token for token in kept if token.text not in ("in", "on", "from")]
        words = words_of(kept)
        numbered = (name for name, ways in zip(objects, _ORDINALS, strict=False) if words in ways)
        said = (key for key, phrases in english.ANSWERS.items() if words in phrases)
        named = " and ".join(sorted(str(token.meaning) for token in kept))
        return choices.get(next(numbered, None) or next(said, named))
    if len(kept) == 1 and kept[0].role == "thing":
        return choices.get(kept[0].meaning)
    return choices.get(lexicon.place_of(kept) or "")
