"""Says in a clause's terms which objects a phrase means."""

from dataclasses import replace

from ensue.language.english import spoken
from ensue.language.grammar.phrases import Noun
from ensue.language.grammar.referents import Referents
from ensue.language.personal import Personal
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING
from ensue.state.belief import is_object
from ensue.state.task import Clause
from ensue.state.variables import Parameter


class Selector:
    def __init__(self, referents: Referents, personal: Personal, ask: Asker) -> None:
        self._referents, self._personal, self._ask = referents, personal, ask
        self.sent: dict[str, str] = {}
        """Where each object in sight has been sent so far."""

    def objects(self, noun: Noun) -> list[str]:
        """The very objects that a phrase means, where they have to be settled now."""
        found = self._referents.matches(noun)
        if noun.quantity == "the" and len(found) > noun.count:
            raise self._ask.for_one(found, noun.span, noun.count)
        if noun.quantity != "all" and len(found) < noun.count:
            raise self._ask.for_thing(f"I do not see {self._ask.quote(noun.span)}.", noun.span)
        return found if noun.quantity == "all" else found[: noun.count]

    def whole_kinds(self, noun: Noun) -> set[str]:
        """The kinds that an exception covers wholly, so that it holds for those found later too."""
        is_part = noun.source or noun.values or noun.but or is_object(noun.what) or noun.other
        if is_part or noun.quantity == "some" or self._referents.is_ambiguous(noun):
            return set()
        return self._referents.kinds(noun)

    def meant(self, clause: Clause, noun: Noun) -> list[str]:
        """The objects in sight that a phrase's clause could apply to."""
        found = self._referents.matches(replace(noun, what=clause.what, but=[]))
        return [n for n in found if not any(self._referents.is_a(n, e) for e in clause.excluding)]

    def select(self, noun: Noun, clause: Clause, is_part: bool = False) -> Clause:
        """Fill in which objects a clause is about. One part of "everything" may be empty."""
        referents, words = self._referents, self._ask.quote(noun.span)
        if noun.quantity in ("few", "") or not noun.count:
            raise self._ask.for_thing(f"How many do you mean by {words}?", noun.span)
        is_bare = not (noun.source or noun.traits or noun.suits)
        if noun.what == ANYTHING and noun.quantity != "all" and is_bare:
            raise self._ask.for_thing(f"{words} could be anything.", noun.span)
        if not is_part:
            self._check_source(noun)
        where = [Parameter(name, value) for name, value in noun.values.items()]
        where += [Parameter("at", noun.source)] if isinstance(noun.source, str) else []
        clause = replace(clause, quantifier=noun.quantity, count=noun.count, where=tuple(where))
        clause = excluding(clause, self._exceptions(noun))
        is_emptied = referents.matches(replace(noun, but=[])) and not self.meant(clause, noun)
        is_ruled_out = any(referents.kinds(noun) <= self.whole_kinds(each) for each in noun.but)
        if (is_emptied or is_ruled_out) and not is_part:
            raise self._ask.again(f"{words} is both asked for and left out.")
        if noun.other:
            clause = excluding(clause, [n for n in self.meant(clause, noun) if n in self.sent])
        return clause

    def _exceptions(self, noun: Noun) -> list[str]:
        referents, names = self._referents, list[str]()
        for each in noun.but:
            within = replace(each, source=each.source or noun.source)
            if kinds := self.whole_kinds(each):
                names += sorted(kinds) if each.traits else [each.what]
            elif each.quantity == "some":
                names += referents.matches(within)[::-1][: each.count]
            elif referents.matches(within):
                names += self.objects(within)
        return names + sorted(referents.kinds(replace(noun, traits={})) - referents.kinds(noun))

    def _check_source(self, noun: Noun) -> None:
        """Do not search for "the soup in the cupboard" when it is plainly on the table."""
        referents, source = self._referents, noun.source
        if not isinstance(source, str) or noun.what == ANYTHING or source in self.sent.values():
            return
        is_seen = referents.situation.state.get(("searched", (source,)))
        if is_seen and not referents.matches(replace(noun, but=[])):
            raise self._ask.again(f"I see no {spoken(noun.what)} at the {spoken(source)}.")

    def _is_met(self, clause: Clause, name: str) -> bool:
        value = self._referents.situation.state.get((clause.variable, (name,)))
        return value == clause.target or self._referents.is_a(str(value), str(clause.target))

    def choose(self, noun: Noun, clause: Clause, is_state: bool, is_for_user: bool) -> Clause:
        """For "a mug" and "a drink". One that is in place counts only if a state is asked for."""
        referents, found = self._referents, self.meant(clause, noun)
        there = [name for name in found if self._is_met(clause, name)]
        free = [name for name in found if name not in there and name not in self.sent]
        if len(free) >= noun.count and (is_for_user or not is_state):
            clause, there = excluding(clause, there), []
        if noun.suits or (is_for_user and self._personal.is_choice(noun)):
            best, ruled_out = self._personal.choose(noun, [*there, *free])
            clause = excluding(clause, sorted(ruled_out))
            if len(best) == 1 == noun.count:
                return replace(clause, what=referents.situation.belief.tracks[best[0]].kind)
            clause = excluding(clause, [name for name in found if name not in best])
        return clause


def excluding(clause: Clause, names: list[str]) -> Clause:
    return replace(clause, excluding=tuple(dict.fromkeys((*clause.excluding, *names))))
