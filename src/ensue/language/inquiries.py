"""Tells a question or a remark about a deed, as "do you close the box?", from a request for it."""

import itertools
from collections.abc import Iterator

from ensue.language import english
from ensue.language.english import INQUIRIES, Word, Words
from ensue.language.grammar.speech import ACTIONS, directs
from ensue.language.lexicon import Lexicon
from ensue.language.mentions import Tasks, mentions
from ensue.language.questions import Asker

_STOPS = {".", ";", "!", "?"}
_PAUSES = {",", ":", "and", "but", "then"}


def refuse_inquiry(ask: Asker, tasks: Tasks, lexicon: Lexicon) -> None:
    """Raises ``NeedsAnswer`` for one."""
    for words in _inquiries(list(english.scan(ask.request))):
        span = words[0][1][0], words[-1][1][1]
        tokens = lexicon.tokens(ask.request[slice(*span)])
        roles = {token.role for token in tokens}
        is_told = "is" in roles and "put" not in _texts(words[:3])  # As "I put" is, elsewhere.
        is_deed = roles & {*ACTIONS, "goes"} or (directs(tokens) and not is_told)
        is_taught = any(each.first for each in mentions(_texts(words), tasks, lexicon))
        if english.opens(_texts(words), INQUIRIES["musing"]):
            if is_deed or is_taught or "wish" in roles:
                raise ask.again(f"I take {ask.quote(span)} for a remark, and no request.")
        elif is_deed or is_taught:
            raise ask.again(f"I take {ask.quote(span)} for a question, and no request.")


def _inquiries(words: list[Word]) -> Iterator[list[Word]]:
    """Each, from its first word to the next comma. A tag, as in "..., do you?", gives it all."""
    ends = [at for at, (text, _) in enumerate(words) if text in _STOPS]
    for before, end in itertools.pairwise([-1, *ends, len(words)]):
        sentence, is_marked = words[before + 1 : end], _texts(words[end : end + 1]) == ("?",)
        texts = _texts(sentence)
        is_marked &= not english.mentions(texts, INQUIRIES["requesting"])
        openers = [*INQUIRIES["opening"], *INQUIRIES["musing"]]
        openers += INQUIRIES["marked"] if is_marked else ()
        for at in range(len(texts)):
            if at and texts[at - 1] not in _PAUSES and (texts[at - 1],) not in INQUIRIES["leading"]:
                continue
            clause = tuple(itertools.takewhile(lambda text: text != ",", texts[at:]))
            if english.opens(clause, openers) and not english.mentions(clause, INQUIRIES["polite"]):
                is_tag = clause in INQUIRIES["opening"]
                yield sentence if is_tag else sentence[at : at + len(clause)]


def _texts(words: list[Word]) -> Words:
    return tuple(text for text, _ in words)
