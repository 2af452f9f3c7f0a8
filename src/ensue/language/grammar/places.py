"""Which region or tray the words for a place mean, "there" and "with the spam" among them."""

from dataclasses import replace

from ensue.language.english import spoken
from ensue.language.grammar.phrases import Beside, Noun, Place
from ensue.language.grammar.pieces import Piece
from ensue.language.grammar.referents import Referents
from ensue.language.questions import Asker


class Places:
    def __init__(self, referents: Referents, ask: Asker) -> None:
        self._referents, self._ask = referents, ask
        self._named: list[str] = []
        """Those named so far, the latest first."""
        self.latest_target = ""

    def note(self, name: str) -> None:
        self._named = [name, *(each for each in self._named if each != name)]

    def name(self, place: Place) -> str:
        referents, names = self._referents, list(dict.fromkeys(place.names))
        if not names:
            lidded = [*filter(None, map(referents.container, self._named))]
            trays = [each for each in self._named[:3] if each not in referents.site.regions]
            named = (
                [self.latest_target] if place.preposition == "there" and self.latest_target else []
            )
            named += lidded if place.preposition in ("in", "into") else trays
            names = [*named, *self._named][:1]
        if len(names) == 2 and referents.container(names[1]) == names[0]:
            names = names[1:]
        if len(names) != 1:
            text = f"Which place do you mean by {self._ask.quote(place.span)}"
            raise self._ask.for_place(text, place.span, names or None)
        name, region = names[0], referents.site.regions.get(names[0])
        if region and place.preposition in ("on", "onto", "atop"):
            is_covered = bool(region.container or region.from_side)
            if is_covered and place.preposition == "atop" and not referents.lid(name):
                text = f"I cannot use the top of the {spoken(name)}. Where do you mean"
                raise self._ask.for_place(text, place.span)
            name = referents.lid(name) or name
        self.note(name)
        return name

    def settle(self, noun: Noun) -> None:
        """Turn the words that say where a thing is into the name of a place."""
        if isinstance(noun.source, Place):
            noun.source = self.name(noun.source)
        elif isinstance(noun.source, Beside):
            noun.source = self.beside(noun.source, [])
        for each in noun.but:
            self.settle(each)

    def around(self, beside: Beside, subjects: list[Noun]) -> list[str]:
        """Where the things are that something is to be with. The subjects are not among them."""
        noun = beside.noun
        if noun.regions is not None or noun.pronoun:
            return []
        self.settle(noun)
        what = noun.what or (subjects[-1].what if subjects else "")
        found = self._referents.others(replace(noun, what=what), subjects)
        return list(dict.fromkeys(map(self._referents.where, found)))

    def beside(self, beside: Beside, subjects: list[Noun]) -> str:
        places = self.around(beside, subjects)
        if len(places) != 1:
            text = f"I cannot tell where {self._ask.quote(beside.span)} is. Which place do you mean"
            raise self._ask.for_place(text, beside.span, places or None)
        return places[0]

    def containers(self, piece: Piece) -> list[str]:
        """Those that a piece opens or closes."""
        said = [each for each in piece.phrases if not isinstance(each, Beside)]
        names = [n for e in said for n in (e.names if isinstance(e, Place) else e.regions or ())]
        known, find = list(self._referents.site.containers), self._referents.container
        span = said[0].span if said else (piece.span[1], piece.span[1])
        if names and not find(names[0]):
            text = f"The {spoken(names[0])} has no lid. Which do you mean"
            raise self._ask.for_place(text, span, known, "the {}")
        earlier = [*filter(None, map(find, self._named))][:1] or known
        found = list(dict.fromkeys(filter(None, map(find, names)))) or earlier
        if not names and len(found) != 1:
            raise self._ask.for_place("Which lid do you mean", span, known, "the {}")
        self.note(found[-1])
        self.latest_target = found[-1]
        return found
