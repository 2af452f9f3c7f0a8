"""Groups a request's words into phrases for things and places, with Lark."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import lark
from lark.lexer import Lexer

from ensue.language.grammar.speech import PREPOSITIONS
from ensue.language.lexicon import Lexicon, Token
from ensue.model.domain import ANYTHING
from ensue.model.files import DATA
from ensue.state.dialogue import Span


@dataclass(frozen=True)
class Place:
    preposition: str
    names: tuple[str, ...]
    """Regions, or a tray. Empty for "there", and two for "the cupboard shelf"."""
    span: Span


@dataclass
class Noun:
    span: Span
    what: str = ""
    """A kind, a class or an id. Empty for a pronoun, and for "the other" or "both" alone."""
    regions: tuple[str, ...] | None = None
    """In place of a thing: what it names. None of them for "the lid"."""
    quantity: Literal["all", "the", "some", "few", ""] = ""
    count: int = 1
    plural: bool = False
    pronoun: bool = False
    other: bool = False
    """As in "the other mug", "the rest" and "everything else"."""
    wants_place: bool = False
    """For "the one", after which a place can only say which."""
    is_adjective: bool = False
    """True if it is no more than that."""
    suits: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    traits: dict[str, bool] = field(default_factory=dict)
    source: "Place | Beside | str | None" = None
    """Where it is now: as it was said, or once that is settled, as a region or a tray."""
    but: list["Noun"] = field(default_factory=list)

    @property
    def is_plain(self) -> bool:
        """Whether it says no more than "the mug" does."""
        return not (self.source or self.values or self.other or self.plural or self.but)


@dataclass(frozen=True)
class Beside:
    """The place where something else is."""

    noun: Noun
    together: bool
    """True for "with", which may also mean that both go somewhere."""
    span: Span


Phrase = Noun | Place | Beside | Token


class Unexpected(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


class _Given(Lexer):
    def __init__(self, _: object) -> None: ...

    def lex(self, tokens: Any) -> Iterator[lark.Token]:
        yield from tokens


@cache
def _parser() -> lark.Lark:
    return lark.Lark((DATA / "phrases.lark").read_text(), parser="lalr", lexer=_Given)


def _terminal(tokens: list[Token], at: int, lexicon: Lexicon) -> str:
    token, roles = tokens[at], [each.role for each in tokens[max(at - 2, 0) : at]]
    after = tokens[at + 1].role if at + 1 < len(tokens) else ""
    if token.role in PREPOSITIONS:
        return "PREPOSITION"
    if token.role == "thing" and lexicon.is_place(token):
        return "TRAY"
    if token.role == "region" and after == "thing" and roles[-1:] in (["the"], ["both"], ["all"]):
        return "REGION" if roles[0] in (*PREPOSITIONS, "clear", "open", "close") else "WHERE"
    is_tail = token.role == "trait" and roles[-1:] in (["thing"], ["something"], ["trait"])
    if token.role == "suits" and after in ("thing", "trait"):
        return "TRAIT"
    if token.role in ("else", "suits") or (is_tail and after != "thing"):
        return "TAIL"
    name = "WITH" if token.role == "near" else token.role.upper()
    return name if name in _DECLARED else "WORD"


_DECLARED = {
    name
    for line in (DATA / "phrases.lark").read_text().splitlines()
    if line.startswith("%declare")
    for name in line.split()[1:]
}


def parse(tokens: list[Token], lexicon: Lexicon) -> list[Phrase]:
    if not tokens:
        return []
    given = [lark.Token(_terminal(tokens, at, lexicon), str(at)) for at in range(len(tokens))]
    try:
        tree = _parser().parse(given)  # type: ignore[arg-type]
    except lark.UnexpectedToken as error:
        found = vars(error)["token"]
        at = int(found) if found.type != "$END" else len(tokens)
        raise Unexpected(tokens[max(at - 1, 0)]) from None
    return [_Builder(tokens).build(each) for each in tree.children]


class _Builder:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens

    def _span(self, tree: Any) -> Span:
        leaves = [self._tokens[int(at)] for at in tree.scan_values(lambda _: True)]
        return min(each.span[0] for each in leaves), max(each.span[1] for each in leaves)

    def build(self, tree: Any) -> Any:
        words = [self._tokens[int(each)] for each in tree.children if isinstance(each, lark.Token)]
        inner = [each for each in tree.children if isinstance(each, lark.Tree)]
        span = self._span(tree)
        if tree.data == "word":
            return words[0]
        if tree.data == "beside":
            return Beside(self.build(inner[0]), words[0].role == "with", span)
        if tree.data == "place":
            names = tuple(each.meaning for each in words if each.role in ("region", "thing"))
            bare = {"on top": "atop", "on": "on", "on there": "on"}.get(
                words[0].text, "in" if words[0].text.startswith("in") else "there"
            )
            return Place(bare if words[0].role == "there" else words[0].role, names, span)
        noun = _noun(words, span)
        for description in inner:
            self._describe(noun, description)
        return noun

    def _describe(self, noun: Noun, tree: Any) -> None:
        last = tree.children[1]
        said: Any = self.build(last) if isinstance(last, lark.Tree) else self._tokens[int(last)]
        if tree.data == "isnt":
            noun.but.append(said if isinstance(said, Noun) else Noun(said.span, source=said))
            noun.but[-1].what = noun.but[-1].what or ANYTHING
            noun.but[-1].quantity = "all"
        elif isinstance(said, Token):
            _qualify(noun, said)
        else:
            noun.source = said


def _qualify(noun: Noun, word: Token, negated: bool = False) -> None:
    name, value = word.meaning
    value = value != negated if isinstance(value, bool) else value
    (noun.traits if word.role == "trait" else noun.values)[name] = value


def _noun(words: list[Token], span: Span) -> Noun:
    roles, head = [word.role for word in words], next((w for w in words if w.role == "thing"), None)
    regions = tuple(word.meaning for word in words if word.role == "region")
    if (regions or "lid" in roles) and not head:
        return Noun(span, regions=regions)
    noun = Noun(span, head.meaning if head else "", source=regions[0] if regions else None)
    noun.pronoun = bool({"it", "them"} & set(roles))
    noun.other, noun.suits = bool({"other", "else"} & set(roles)), "suits" in roles
    noun.plural = any(word.plural for word in words) or "them" in roles or words[-1].text == "ones"
    noun.plural |= any(
        word.text in ("others", "the rest", "rest of", "remainder") for word in words
    )
    noun.wants_place = not head and "the" in roles and roles[-1] in ("one", "ones", "number")
    for before, word in zip([None, *words], words, strict=False):
        if word.role in ("adjective", "trait"):
            _qualify(noun, word, negated=bool(before and before.role == "non"))
    if "anything" in roles or "something" in roles:
        noun.what, noun.plural = ANYTHING, "anything" in roles
    if head and "non" in roles and not (noun.values or noun.traits):
        noun.but.append(Noun(span, noun.what, quantity="all"))
        noun.what, noun.plural = ANYTHING, True
    noun.is_adjective = roles == ["adjective"]
    noun.wants_place &= not (noun.values or noun.other)
    _count(noun, words)
    if noun.suits and noun.quantity == "the":  # "My usual drink."
        noun.quantity = "some"
    return noun


def _count(noun: Noun, words: list[Token]) -> None:
    roles = [word.role for word in words]
    numbers = [at for at, role in enumerate(roles) if role in ("number", "one", "both")]
    is_portion = "unit" in roles and not any(w.plural for w in words if w.role == "unit")
    if "all" in roles and (not numbers or roles[: numbers[0] + 1] == ["all", "one"]):
        noun.quantity = "all"
    elif numbers:
        word, lead = words[numbers[0]], roles[: numbers[0]]
        noun.count = {"one": 1, "both": 2}.get(word.role, word.meaning)
        is_exact = word.role == "both" or "all" in lead or "the" in lead
        if lead[:1] in (["any"], ["a"]) and "of" in lead:  # "Either of the two."
            noun.count, is_exact = 1, False
        noun.quantity = "the" if is_exact else "some"
    elif roles[0] in ("a", "any", "something") or words[0].text == "another":
        noun.quantity = "all" if noun.plural and "of" not in roles else "some"
    elif roles[0] == "some":
        noun.quantity = "few" if noun.plural else "some"
    elif noun.what:
        noun.quantity = "all" if noun.plural and not is_portion else "the"
