"""What to ask about a word that is not known, or makes no sense where it stands."""

from dataclasses import replace

from ensue.language.lexicon import Token
from ensue.language.questions import Asker
from ensue.state.dialogue import NeedsAnswer, Question

_PREPOSITIONS = ("in", "on", "to", "into", "onto", "atop", "from")
_ARTICLES = ("the", "a", "all", "both", "number", "of")


def about_unknown(
    token: Token, before: list[Token], after: str, akin: str, ask: Asker
) -> NeedsAnswer:
    """``after`` is the next word's role, and ``akin`` a known noun that it is like, if any."""
    words, lead = (
        ask.quote(token.span),
        [Token("")] * 2 + [t for t in before if t.role != "epithet"],
    )
    is_head = after not in ("thing", "region", "adjective")
    is_named = is_head and lead[-1].role in _ARTICLES
    if is_head and (preposition := lead[-1 - is_named]).role in _PREPOSITIONS:
        span, form = (
            (preposition.span[0], token.span[1]),
            "from" if preposition.role == "from" else "to",
        )
        text = f"I know no place called {words}. Which do you mean"
        return ask.for_place(text, span, form=form + " the {}")
    if is_named or (is_head and lead[-1].role in ("put", "move", "take")):
        asked = ask.for_thing(f"I know nothing called {words}.", token.span)
        if not akin:
            return asked
        text, choices = (
            f"I know nothing called {words}. Do you mean {akin!r}?",
            {"yes": ask.with_words(token.span, akin)},
        )
        return NeedsAnswer(Question(text, choices, asked.question.frame))
    if lead[-1].role in ("after", "before", "if"):
        return about_word(replace(lead[-1], role="if"), ask)
    if after in ("the", "all", "both", "a", "it", "them", "anything") and lead[-1].role != "thing":
        return ask.again(f"I do not know how to {words}.")
    return about_word(token, ask)


def about_word(token: Token, ask: Asker) -> NeedsAnswer:
    words = ask.quote(token.span)
    if token.role == "if":
        return ask.again(f"I cannot act on a condition such as {words}.")
    if token.role == "later":
        text = f"I can only act at once, not {words}. Shall I do it now?"
        return ask.either(text, yes=ask.with_words(token.span, ""))
    if token.role == "or":
        return ask.again(f"{words} leaves a choice that I should not make.")
    if token.role != "unknown":
        return ask.again(f"I cannot make sense of {words} there.")
    text = f"I do not understand {words}. Shall I go ahead as if you had not said it?"
    return ask.either(text, yes=ask.with_words(token.span, ""))
