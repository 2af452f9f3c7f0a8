"""Within one piece of a request: which place says where a thing is, and which where it goes."""

from dataclasses import dataclass, field, replace

from ensue.language.english import spoken
from ensue.language.grammar.phrases import Beside, Noun, Place
from ensue.language.grammar.pieces import Piece
from ensue.language.grammar.places import Places
from ensue.language.grammar.pronouns import stands_for
from ensue.language.grammar.referents import Referents
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING
from ensue.state.dialogue import Span

_AT = ("in", "on", "atop")
Where = Place | Beside


@dataclass
class Attached:
    raw: list[Noun] = field(default_factory=list)
    """The things as they were said."""
    things: list[Noun] = field(default_factory=list)
    """The same, with each pronoun replaced by what it stands for."""
    target: str | Beside | None = None
    place: Span | None = None
    preposition: str = ""
    loose: bool = False
    """True if the things are at the target now, so that it might only say which are meant."""
    leads: bool = False
    """True if the target was said before the things."""
    is_barred: bool = False
    """True if the target is where they must not go."""
    tray_to: tuple[str, Span] | None = None
    """Where a target that is a tray is to go itself."""
    load: Noun | None = None
    """What is to be on a thing that is a tray."""
    source: str | None = None
    """A place to take from, for which no thing was named."""
    variable: str = ""
    """The one of the domain's that is asked for, as by "cook" or "I want the meat cooked"."""
    is_served: bool = False
    """True if a tray is what they are to be on, though some are on it already."""

    def select(self, referents: Referents) -> None:
        """Take the target to say which things are meant."""
        if isinstance(self.target, str) and self.things:
            referents.select(self.things, self.target)
            self.target, self.place, self.loose = None, None, False


class Attacher:
    def __init__(self, referents: Referents, ask: Asker) -> None:
        self.places = Places(referents, ask)
        self._referents, self._ask, self._name = referents, ask, self.places.name
        self._tray = ""
        """The tray that was the latest target."""
        self._cleared = ""
        self._any: dict[str, Noun] = {}
        """The latest "a mug" of each kind."""

    def attach(self, piece: Piece, mentioned: list[Noun], selective: bool) -> Attached:
        """If ``selective``, a thing's first place says which it is."""
        said = Attached(variable=str((piece.verb and piece.verb.meaning) or ""))
        said.is_served = piece.action == "serve"
        ahead, following = self._gather(piece, said, mentioned)
        is_beside = len(following) == 1 and isinstance(following[0], Beside)
        selective |= piece.action == "swap" or (
            piece.action == "take" and is_beside and self._is_picked(said, following[0])
        )
        if ahead or piece.action == "leave":  # "Leave it there", "the box should have them in it".
            following = [each for each in following if not isinstance(each, Place) or each.names]
        if said.variable:
            self._means(said, ahead + following)
        elif ahead and following and self._is_at(said, ahead[0]):
            self._choose(said, [ahead[0], *following], selective)
        elif ahead or following:
            if ahead and following:
                self._choose(said, following, selective=True)
            self._choose(said, ahead or following, selective)
            said.leads, said.loose = bool(ahead and said.things), said.loose and not ahead
        if isinstance(said.target, str):
            self.places.latest_target = said.target
            self._tray = "" if said.target in self._referents.site.regions else said.target
        return said

    def _is_picked(self, said: Attached, beside: Where) -> bool:
        """For "take the mug next to the spam"."""
        assert isinstance(beside, Beside)
        around = self.places.around(beside, [])
        return (
            not beside.together
            and len(around) == 1
            and self._referents.singles_out(said.things[-1], around[0])
        )

    def _gather(
        self, piece: Piece, said: Attached, mentioned: list[Noun]
    ) -> tuple[list[Where], list[Where]]:
        """Take in the things and where they come from. Gives the places before and after them."""
        ahead: list[Where] = []
        following: list[Where] = []
        sources: list[Place] = []
        for phrase in piece.phrases:
            if isinstance(phrase, Noun) and phrase.regions is not None:
                is_emptied = piece.action in ("clear", "tidy", "leave") and not said.things
                phrase = Place("from" if is_emptied else "to", phrase.regions, phrase.span)
            is_elided = "and" in piece.links and piece.is_bare and not said.things
            if isinstance(phrase, Beside) and ahead and is_elided and mentioned:
                raise self._ask.again(f"I cannot tell what goes {self._ask.quote(phrase.span)}.")
            is_object = (ahead and not said.things) or piece.action == "swap"
            if isinstance(phrase, Beside) and phrase.together and is_object:
                phrase = phrase.noun  # "Fill the box with the mugs."
            if isinstance(phrase, Place) and self._says_which(following, phrase):
                continue
            if isinstance(phrase, Place) and phrase.preposition == "from":
                sources.append(phrase)
                said.leads = not said.things
            elif not isinstance(phrase, Noun):
                (following if said.things else ahead).append(phrase)
            elif phrase.is_adjective and list(phrase.values.values()) == [True]:
                said.variable = said.variable or next(iter(phrase.values))
            else:
                if following and (phrase.what or phrase.other):
                    self._choose(said, [following.pop()], selective=True)
                self._add(said, phrase, mentioned)
        self._take_sources(said, sources, piece)
        return ahead, following

    def _says_which(self, following: list[Where], place: Place) -> bool:
        """For "with the mug from the table": gives the place to the thing after "with"."""
        beside = following[-1] if following else None
        if not (isinstance(beside, Beside) and beside.noun.what and place.names):
            return False
        name, is_last = self._name(place), len(following) > 1
        is_own = place.preposition in _AT and is_last and self._referents.matches(beside.noun, name)
        if place.preposition == "from" or is_own:
            beside.noun.source = name
        return beside.noun.source == name

    def _add(self, said: Attached, noun: Noun, mentioned: list[Noun]) -> None:
        self.places.settle(noun)
        if noun.values and noun.what in ("", ANYTHING):  # "The raw ones."
            noun.what = self._referents.site.domain.variables[next(iter(noun.values))].said_of
            noun.quantity = noun.quantity or ("all" if noun.plural else "the")
        if noun.quantity == "the" and noun.what in self._any and noun.is_plain:
            noun = replace(self._any[noun.what], pronoun=True)  # "A steak... that steak."
        elif noun.quantity == "some" and noun.count == 1 and noun.what:
            self._any[noun.what] = noun
        if noun.what or noun.other or not said.things:
            tray = "" if said.variable else self._tray
            said.raw.append(noun)
            said.things += [noun] if noun.what else stands_for(noun, mentioned, tray, self._ask)
            if said.things[-1].what in self._ask.places:
                self.places.note(said.things[-1].what)
        elif noun.quantity not in ("all", "the"):
            raise self._ask.again(f"I cannot tell what {self._ask.quote(noun.span)} is.")
        elif said.things[-1].plural and len(said.things) == 1:  # "The mugs both go..."
            said.things[-1] = replace(said.things[-1], quantity=noun.quantity, count=noun.count)

    def _take_sources(self, said: Attached, sources: list[Place], piece: Piece) -> None:
        names = list(dict.fromkeys(map(self._name, sources)))
        if not names:
            return
        if len(names) > 1:
            raise self._ask.for_place("Which place should it come from", sources[-1].span, names)
        if not said.things and piece.action == "clear":
            self._cleared = names[0]
            said.raw = said.things = [Noun(sources[0].span, ANYTHING, quantity="all", plural=True)]
        if not said.things and piece.action == "leave":  # "Leave the shelf alone."
            said.raw = said.things = [
                Noun(sources[0].span, ANYTHING, quantity="all", source=names[0])
            ]
        elif piece.action == "leave" or "stays" in piece.flags:  # "Keep it out of the box."
            said.target, said.place, said.is_barred = names[0], sources[0].span, True
        elif said.things:
            self._referents.select(said.things, names[0])
        else:
            said.source = names[0]

    def _means(self, said: Attached, places: list[Where]) -> None:
        """For "cook the meat on the grill": the planner finds the means by itself."""
        for each in places:
            names = each.names if isinstance(each, Place) else each.noun.regions or ("",)
            if self._referents.is_appliance(name := self._name(Place("in", names, each.span))):
                continue
            if not (said.things and self._referents.matches(said.things[-1], name)):
                raise self._ask.again(f"I cannot do that {self._ask.quote(each.span)}.")
            self._referents.select(said.things, name)

    def _is_at(self, said: Attached, place: Where) -> bool:
        """Whether a place could say where the last thing is now."""
        if not (isinstance(place, Place) and place.preposition in _AT and place.names):
            return False
        if not said.things or said.things[-1].source:
            return False
        return bool(self._referents.matches(said.things[-1], self._name(place)))

    def _choose(self, said: Attached, places: list[Where], selective: bool = False) -> None:
        first, *rest = places
        last = said.things[-1] if said.things and not said.things[-1].source else None
        is_locative = isinstance(first, Beside) or first.preposition in _AT
        if last and (selective or (last.wants_place and is_locative)):
            name = self._name(first) if isinstance(first, Place) else self.places.beside(first, [])
            self._referents.select(said.things, name)
            if rest:
                self._choose(said, rest)
        elif not rest:
            said.loose, said.place = self._is_at(said, first), first.span
            said.target = first if isinstance(first, Beside) else self._name(first)
            said.preposition = first.preposition if isinstance(first, Place) else "with"
        elif isinstance(first, Beside):
            self._with_then_place(said, first, rest)
        elif isinstance(rest[0], Beside):
            self._place_then_with(said, first, rest[0], rest[1:])
        else:
            self._two_places(said, first, rest[0], rest[1:])

    def _with_then_place(self, said: Attached, beside: Beside, rest: list[Where]) -> None:
        """For "the mug with the spam in the box": which mug, or where it is, or that both go."""
        around, last = self.places.around(beside, said.things[:-1]), said.things[-1:]
        is_there = isinstance(rest[0], Place) and self._name(rest[0]) in around and not rest[1:]
        picks = last and len(around) == 1 and self._referents.singles_out(last[0], around[0])
        if last and not is_there and (picks or not beside.together or not beside.noun.what):
            last[0].source = self.places.beside(beside, [])
        elif not is_there:
            self._add(said, beside.noun, [])
        self._choose(said, rest)

    def _place_then_with(
        self, said: Attached, place: Place, beside: Beside, rest: list[Where]
    ) -> None:
        """For "the sugar on the table with the spam", which turns on where each is now."""
        name, is_source, noun = self._name(place), self._is_at(said, place), beside.noun
        subjects = [replace(said.things[-1], source=name)] if is_source else said.things
        is_there = name in self.places.around(beside, subjects) or noun.pronoun
        if is_source and not is_there:
            self._referents.select(said.things, name)
            self._choose(said, [beside, *rest])
            return
        is_laden = bool(said.things) and said.things[-1].what in self._ask.places and noun.what
        if is_laden and [each.names for each in rest if isinstance(each, Place)] == [()]:
            said.load = noun  # "The plate in the rack with the meat on it."
            self._choose(said, [place])
            return
        if rest and not is_there:
            raise self._ask.again(f"I cannot tell where {self._ask.quote(noun.span)} should go.")
        self._choose(said, [place, *rest])
        if is_there or noun.other:
            return
        if not (beside.together and noun.what):
            span = place.span[0], beside.span[1]
            raise self._ask.for_place(
                f"{self._ask.quote(span)} is not one place. Which is it", span
            )
        self._add(said, noun, [])

    def _two_places(self, said: Attached, first: Place, second: Place, rest: list[Where]) -> None:
        referents, last = self._referents, said.things[-1] if said.things else None
        if not first.names and last and last.other and self._cleared:
            first = replace(first, preposition="in", names=(self._cleared,))
        elif not first.names and last and last.other:
            raise self._ask.for_place(
                "Where should the rest be taken from", first.span, form="from the {}"
            )
        one, two = self._name(first), self._name(second)
        is_tray = one not in referents.site.regions
        says_which = self._is_at(said, first) and not (is_tray and said.is_served)
        is_locative = second.preposition in _AT and not says_which
        both = replace(first, span=(first.span[0], second.span[1]))
        is_source = first.preposition in _AT and bool(last and not last.source)
        if two in (one, referents.container(one)) or not second.names:
            self._choose(said, [both, *rest])
        elif is_tray and is_locative and not rest:
            self._choose(said, [first])
            said.tray_to = two, second.span
        elif is_locative and referents.stands_on(referents.container(one) or "", two):
            is_seen = last and last.quantity != "all" and referents.matches(last)
            if is_source and one in referents.site.containers and not (is_seen or rest):
                into = self._ask.with_words(both.span, f"into the {spoken(one)}")
                out_of = self._ask.with_words(first.span, f"from the {spoken(one)}")
                text = f"Do they go into the {spoken(one)}, or out of it to the {spoken(two)}?"
                raise self._ask.either(text, **{one: into, two: out_of})
            self._choose(said, [both, *rest])
        elif is_source:
            referents.select(said.things, one)
            self._choose(said, [second, *rest])
        else:
            raise self._ask.for_place("Two places are given. Which is it", both.span, (one, two))
