"""The free words after a choice, as in "a drink that helps me sleep"."""

import itertools

from ensue.language import english
from ensue.language.lexicon import Token
from ensue.language.tastes import Tastes

_ENDS = ("stop", "comma", "and", "but", "then")
_RESTRICTING = ("region", "not", "isnt", "except")


def without_wish(tokens: list[Token], tastes: Tastes) -> tuple[list[Token], list[str]]:
    """Puts "suitable" in their place. Gives them as a fact, too, if they tell of an aim."""
    for at, token in enumerate(tokens):
        if token.role == "suits" and tastes.is_aim(token.words):  # "A healthy drink."
            return tokens, [f"I want something {token.text}"]
        tail = list(itertools.takewhile(lambda each: each.role not in _ENDS, tokens[at + 1 :]))
        if token.role != "thing" or not tastes.is_choice(token.meaning):
            continue
        words = tuple(word for each in tail for word in each.words)
        is_plain = not any(each.role in ("unknown", "take") for each in tail)
        is_plain |= english.mentions(words, english.TASTES["others"])
        if is_plain or any(each.role in _RESTRICTING and each.text != "wont" for each in tail):
            continue
        fact = " ".join(("I want a", *token.words, *words))
        is_aim = bool(tastes.leanings([fact]))
        if is_aim or english.mentions(words, english.TASTES["suiting"]):
            suits = Token("suits", span=(tail[0].span[0], tail[-1].span[1]))
            return [*tokens[: at + 1], suits, *tokens[at + 1 + len(tail) :]], [fact] * is_aim
    return tokens, []
