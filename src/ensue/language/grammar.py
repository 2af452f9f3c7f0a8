"""A small grammar of commands. Every word has to fit it, or the whole request is refused.

request := command ("and" command)*
command := put things place [place] | verb things ["using" region] | ("open" | "close") region
things  := thing ("and" thing)* | "it"
thing   := [quantity] adjective* noun ["from" region] ["except" things]
"""

from dataclasses import replace

from ensue.language.lexicon import Lexicon, Token
from ensue.model.files import unknown
from ensue.model.site import Site
from ensue.state.task import Clause, ErrorCode, TaskError
from ensue.state.variables import Parameter

MAX_LENGTH = 2000
_END = Token("the end", "end")
_STARTS_THING = ("all", "the", "a", "both", "number", "adjective", "thing")


class Grammar:
    def __init__(self, site: Site) -> None:
        self._site, self._lexicon = site, Lexicon(site)

    def read(self, request: str) -> tuple[Clause, ...]:
        if len(request) > MAX_LENGTH:
            message = f"the request has {len(request)} characters; the limit is {MAX_LENGTH}"
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, message)
        if not request.strip():
            raise TaskError(ErrorCode.EMPTY_REQUEST, "the request is empty")
        return _Reading(self._site, self._lexicon, request).clauses()


class _Reading:
    def __init__(self, site: Site, lexicon: Lexicon, request: str) -> None:
        self._site, self._lexicon = site, lexicon
        self._tokens = lexicon.tokens(request)
        self._at = 0
        self._verb = _END
        self._things: list[Clause] = []
        self._region = ""
        """What "it" or "them" may stand for."""

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._at + ahead] if self._at + ahead < len(self._tokens) else _END

    def _take(self, *roles: str) -> Token | None:
        token = self._peek()
        if token.role not in roles:
            return None
        self._at += 1
        return token

    def _refuse(self, expected: str) -> TaskError:
        token = self._peek()
        found = token.text if token is _END else repr(token.text)
        return TaskError(ErrorCode.UNREADABLE_REQUEST, f"expected {expected}, but found {found}")

    def clauses(self) -> tuple[Clause, ...]:
        clauses: list[Clause] = []
        while True:
            joined = not clauses
            while self._take("and"):
                joined = True
            if clauses and self._peek() is _END:
                return tuple(clauses)
            if not joined:
                raise self._refuse("'and' or the end of the request")
            clauses += self._command()

    def _command(self) -> list[Clause]:
        self._verb = self._take("put", "serve", "verb", "open", "close") or self._verb
        if self._verb is _END:
            raise self._refuse("a command such as 'put the mugs in the box'")
        if self._verb.role in ("open", "close"):
            lid = self._region if self._region and self._take("it") else self._place()
            container = self._site.regions[lid].lid_of if lid in self._site.regions else None
            self._region = container or lid
            return [Clause(self._region, self._verb.role == "open", "open")]
        things = self._things if self._things and self._take("it") else self._list()
        self._things = things
        if self._verb.role == "verb":
            if self._take("using", "in"):
                self._instrument()
            return [replace(each, variable=self._verb.meaning, target=True) for each in things]
        return self._move(things)

    def _instrument(self) -> None:
        """The planner finds the means itself, so naming one must not name a plain surface."""
        name = self._place()
        if name not in self._site.containers or not self._site.regions[name].properties:
            raise TaskError(ErrorCode.UNREACHABLE_GOAL, f"{name} cannot {self._verb.text} anything")

    def _move(self, things: list[Clause]) -> list[Clause]:
        if not (first := self._take("in", "to")):
            raise self._refuse("where to put it, such as 'in the box'")
        target, more = self._place(), []
        second = self._take("in", "to")
        if second and (other := self._place()) != target:
            if (
                target in self._site.containers
                and first.role == "in"
                and second.text in ("on", "at")
            ):
                message = f"is {target} where it is, or where it goes? Say 'from' or 'into'"
                raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
            if target not in self._site.regions and second.role == "in":
                more = [Clause(target, other, quantifier="the")]
            elif first.role == "in":
                source = Parameter("at", target)
                things = [*things[:-1], replace(things[-1], where=(*things[-1].where, source))]
                target = other
            else:
                message = f"both {target} and {other} are given as the place to put it"
                raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
        if self._take("except"):
            things = self._excepting(things, placed=True)
        self._region = target
        return [*(replace(each, target=target) for each in things), *more]

    def _continues_list(self) -> bool:
        """Whether "and" leads to another thing, not to another command."""
        ahead = 0
        while self._peek(ahead).role == "and":
            ahead += 1
        if ahead and self._peek(ahead).role in _STARTS_THING:
            self._at += ahead
            return True
        return False

    def _list(self) -> list[Clause]:
        things = [self._thing()]
        while self._continues_list():
            things.append(self._thing())
        return self._excepting(things) if self._take("except") else things

    def _excepting(self, things: list[Clause], placed: bool = False) -> list[Clause]:
        left_out = [self._thing()]
        resume = self._at
        while self._continues_list():
            left_out.append(self._thing())
        if placed and self._peek().role in ("in", "to"):
            # In "... in the box except the soup, and the mugs on the table", "and" starts afresh.
            self._at, left_out = resume, left_out[:1]
        if any(each.where or each.quantifier == "some" for each in left_out):
            message = "only whole kinds can be left out, as in 'except the soup'"
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, message)
        names = tuple(each.what for each in left_out)
        return [replace(each, excluding=each.excluding + names) for each in things]

    def _thing(self) -> Clause:
        every = self._take("all")
        count = self._take("both", "number", "a")
        self._take("of")
        definite = self._take("the")
        if definite and not count and (count := self._take("number")):
            count = replace(count, role="both")
        where = []
        while adjective := self._take("adjective"):
            where.append(Parameter(*adjective.meaning))
        if not (noun := self._take("thing")):
            if self._peek().role != "unknown":
                raise self._refuse("an object")
            message = unknown("object", self._peek().text, self._lexicon.phrases("thing"))
            raise TaskError(ErrorCode.UNREADABLE_REQUEST, message)
        if self._take("from"):
            where.append(Parameter("at", self._place()))
        clause = Clause(noun.meaning, "", where=tuple(where))
        if count:
            exact = count.role == "both" or every
            return replace(
                clause,
                quantifier="the" if exact else "some",
                count=1 if count.role == "a" else count.meaning,
            )
        # A property is a mass noun: "the meat" is all of it.
        if every or noun.plural or noun.meaning in self._site.domain.properties:
            return clause
        return replace(clause, quantifier="the")

    def _place(self) -> str:
        self._take("the")
        token, kinds = self._peek(), self._site.domain.kinds
        tray = token.role == "thing" and token.meaning in kinds and kinds[token.meaning].tray
        if token.role == "region" or (tray and not token.plural):
            self._at += 1
            return str(token.meaning)
        if token.role not in ("unknown", "thing"):
            raise self._refuse("a region")
        message = unknown("region", token.text, self._lexicon.phrases("region"))
        raise TaskError(ErrorCode.UNKNOWN_REGION, message)
