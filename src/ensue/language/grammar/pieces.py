"""Cuts a request's phrases into pieces, each with at most one verb."""

from dataclasses import dataclass, field

from ensue.language.grammar.phrases import Beside, Noun, Phrase, Place, Unexpected
from ensue.language.grammar.speech import ACTIONS
from ensue.language.lexicon import Token
from ensue.state.dialogue import Span

_LINKS = {
    "comma",
    "stop",
    "and",
    "but",
    "then",
    "before",
    "after",
    "no",
    "except",
    "remark",
    "fact",
}
_FLAGS = {
    *("goes", "stays", "is", "ensure", "too", "first", "last", "always", "wish", "me", "out"),
    *("ordered", "instead", "only", "away", "once"),
}
_OPENING = {"first", "wish", "ensure", "me", "only"}


@dataclass
class Piece:
    links: set[str] = field(default_factory=set)
    """The conjunctions and marks that lead up to it."""
    verb: Token | None = None
    flags: set[str] = field(default_factory=set)
    """The roles of its other small words, such as "not" and "too"."""
    phrases: list[Noun | Place | Beside] = field(default_factory=list)
    span: Span = (0, 0)

    @property
    def things(self) -> list[Noun]:
        return [each for each in self.phrases if isinstance(each, Noun) and each.regions is None]

    @property
    def action(self) -> str:
        return self.verb.role if self.verb else ""

    @property
    def is_bare(self) -> bool:
        """Whether it has no verb of any sort, and so may go on with the list before it."""
        return not self.verb and not self.flags & {"goes", "stays", "is", "wish", "ensure", "not"}


def cut(phrases: list[Phrase]) -> list[Piece]:
    pieces = [Piece({"stop"})]
    for at, phrase in enumerate(phrases):
        if _starts_anew(pieces[-1], phrase, phrases[at + 1 : at + 3]):
            pieces.append(Piece())
        piece = pieces[-1]
        start = piece.span[0] if piece.phrases or piece.verb else phrase.span[0]
        piece.span = start, phrase.span[1]
        if not isinstance(phrase, Token):
            piece.phrases.append(phrase)
        elif phrase.role in _LINKS:
            piece.links.add(phrase.role)
        elif phrase.role in ACTIONS:
            # In "go get the mugs out and put...", and "get the box opened", the last verb counts.
            piece.flags |= {"stays"} if (piece.action, phrase.role) == ("leave", "clear") else set()
            piece.verb = phrase
        elif phrase.role in (*_FLAGS, "not"):
            is_noun = any(isinstance(each, Noun) for each in phrases[at + 1 : at + 2])
            piece.links |= (
                {"not"} if phrase.role == "not" and is_noun and not piece.phrases else set()
            )
            if phrase.role == "goes" and piece.things and piece.phrases[-1] is piece.things[-1]:
                piece.things[-1].wants_place = False
            piece.flags ^= {phrase.role} if phrase.role == "not" else {phrase.role} - piece.flags
        else:
            raise Unexpected(phrase)
    return pieces


def _starts_anew(piece: Piece, phrase: Phrase, ahead: list[Phrase]) -> bool:
    places = [each for each in piece.phrases if not isinstance(each, Noun) or each.regions]
    if isinstance(phrase, Noun) and phrase.regions is None:
        # "Mugs in the box soup in the cupboard", as it is dictated.
        is_done = bool(places and piece.things) and piece.phrases[0] is piece.things[0]
        is_floating = not (phrase.what or phrase.other or phrase.values) and (
            phrase.quantity in ("all", "the") or all(isinstance(each, Token) for each in ahead[:1])
        )
        return (is_done or bool(piece.things and "stays" in piece.flags)) and not is_floating
    if not isinstance(phrase, Token):
        return False
    has_object = any(isinstance(each, Noun) for each in ahead[:1])
    if phrase.role == "comma" and not (piece.verb or piece.things) and len(places) == 1:
        return not (isinstance(places[0], Place) and places[0].preposition == "from")
    if phrase.role in _LINKS:
        return bool(piece.verb or piece.phrases or piece.flags - _OPENING)
    if phrase.role in ACTIONS:
        if not piece.things and not piece.verb and any(isinstance(p, Place) for p in places):
            return False  # "On the table put the mug."
        is_predicate = not has_object and phrase.role != "tidy" and not (places and piece.things)
        return bool(piece.phrases) and not is_predicate
    if phrase.role == "not":
        follows = ("goes", "stop", "comma", "wish")
        is_verbal = all(isinstance(each, Token) and each.role in follows for each in ahead[:1])
        return bool(piece.phrases) and not (is_verbal and not (places and piece.things))
    return phrase.role in ("wish", "ensure") and bool(places and piece.things) and has_object
