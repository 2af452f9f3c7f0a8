"""What "it", "them", "both" and "the other" stand for."""

from dataclasses import replace

from ensue.language.grammar.phrases import Noun
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING


def stands_for(noun: Noun, mentioned: list[Noun], tray: str, ask: Asker) -> list[Noun]:
    """For a phrase that names no kind. ``tray`` is one on which something has just been put."""
    words, is_it = ask.quote(noun.span), noun.pronoun and not (noun.plural or noun.quantity)
    if is_it and tray:
        return [replace(noun, what=tray, quantity="the", pronoun=False)]
    is_whole = noun.quantity in ("all", "the") and not (noun.other or noun.wants_place)
    if mentioned and (
        (noun.pronoun and not noun.quantity) or (mentioned[1:] and (noun.pronoun or is_whole))
    ):
        if noun.quantity == "some" or (is_it and mentioned[1:]):
            raise ask.for_thing(f"{words} could be several.", noun.span)
        return [replace(each, pronoun=True) for each in mentioned]
    if not mentioned and noun.quantity == "all":
        return [replace(noun, what=ANYTHING, pronoun=False)]
    if not mentioned:
        raise ask.for_thing(f"I cannot tell what {words} is.", noun.span)
    last = mentioned[-1]
    # After "two mugs" the rest are mugs, and after "the mugs" they are all else.
    is_part = last.quantity == "some" or last.source or last.values or last.but
    what = ANYTHING if noun.other and noun.plural and not is_part else last.what
    is_again = is_whole and (noun.quantity == "all" or noun.count == 2 or noun.count == last.count)
    if noun.pronoun or noun.quantity == "some" or is_again:
        noun = replace(noun, source=noun.source or last.source, but=last.but, values=last.values)
    elif noun.other and (last.quantity == "some" or last.what == ANYTHING):
        noun = replace(noun, source=noun.source or last.source, values=last.values)
    quantity = noun.quantity or ("all" if noun.plural else "the")
    return [replace(noun, what=what, quantity=quantity, pronoun=False)]
