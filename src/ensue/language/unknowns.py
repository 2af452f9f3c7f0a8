"""What to ask about a word that is not known, or makes no sense where it stands."""

import itertools
from dataclasses import replace

from ensue.language.grammar.speech import PREPOSITIONS
from ensue.language.lexicon import Lexicon, Token, span_of, words_of
from ensue.language.questions import Asker
from ensue.state.dialogue import NeedsAnswer, Question

_ARTICLES = ("the", "a", "all", "both", "number", "of")


def without_unknowns(tokens: list[Token], lexicon: Lexicon, ask: Asker) -> list[Token]:
    """Take each run of unknown words for its synonym, or ask what it means."""
    known: list[Token] = []
    for is_unknown, group in itertools.groupby(tokens, lambda token: token.role == "unknown"):
        run = list(group)
        if not is_unknown:
            known += run
            continue
        token = Token("unknown", words=words_of(run), span=span_of(run))
        akin, is_same = lexicon.speller.akin(token.words[:8]) or ((), False)
        if not is_same:
            after = next((each.role for each in tokens if each.span[0] >= token.span[1]), "")
            raise _about_unknown(token, known, after, " ".join(akin), ask)
        known.append(replace(lexicon.entries[akin], span=token.span, words=akin))
    return known


def _about_unknown(
    token: Token, before: list[Token], after: str, akin: str, ask: Asker
) -> NeedsAnswer:
    """``after`` is the next word's role, and ``akin`` a known noun that it is like, if any."""
    words = ask.quote(token.span)
    lead = [Token("")] * 2 + [each for each in before if each.role != "epithet"]
    is_head = after not in ("thing", "region", "adjective")
    is_named = is_head and lead[-1].role in _ARTICLES
    if is_head and (preposition := lead[-1 - is_named]).role in PREPOSITIONS:
        form = "from the {}" if preposition.role == "from" else "to the {}"
        text = f"I know no place called {words}. Which do you mean"
        return ask.for_place(text, span_of([preposition, token]), form=form)
    if is_named or (is_head and lead[-1].role in ("put", "move", "take")):
        asked = ask.for_thing(f"I know nothing called {words}.", token.span)
        if not akin:
            return asked
        text = f"I know nothing called {words}. Do you mean {akin!r}?"
        choices = {"yes": ask.with_words(token.span, akin)}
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
