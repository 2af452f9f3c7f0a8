"""Turns commands into a goal's clauses, and asks where they leave a gap or clash."""

from collections.abc import Iterator
from dataclasses import replace

from ensue.language.english import spoken
from ensue.language.grammar.bans import Bans
from ensue.language.grammar.commands import LIDS, Command
from ensue.language.grammar.phrases import Beside, Noun
from ensue.language.grammar.places import Places
from ensue.language.grammar.referents import Referents
from ensue.language.grammar.selection import Selector, excluding
from ensue.language.personal import Personal
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING
from ensue.state.calls import ToolCall
from ensue.state.dialogue import Span, Wording
from ensue.state.task import Clause

Worded = tuple[Clause, Wording]


class ClauseWriter:
    def __init__(
        self, commands: list[Command], referents: Referents, personal: Personal, ask: Asker
    ) -> None:
        self._referents, self._personal, self._ask = referents, personal, ask
        self._bans = Bans(commands, referents, ask)
        self._selector = Selector(referents, personal, ask)
        self._lids = sorted((c for c in commands if c.action in LIDS), key=lambda c: c.step)
        self._same: dict[Span, Clause] = {}
        """The first clause for each "a steak" that is spoken of again."""
        self._asked = [each for each in self._bans.asked if not self._is_means(each)]

    def write(self) -> list[Worded]:
        self._bans.apply()
        if not self._asked:
            return []
        worded = [each for c in self._asked if c.action not in LIDS for each in self._write(c)]
        for clause, wording in worded:
            self._check_shut(clause, wording)
        return [*worded, *((clause, Wording()) for clause in (*self._last_lids(), *self._pins()))]

    def _is_means(self, command: Command) -> bool:
        """In "put it on the grill and cook it", the first part is how the second is done."""
        variables = self._referents.site.domain.variables
        treated = {
            noun.what for c in self._bans.asked if c.action in variables for noun in c.things
        }
        is_into = command.action == "move" and self._referents.is_appliance(command.target)
        return is_into and all(noun.what in treated and not noun.other for noun in command.things)

    def _step(self, command: Command) -> int:
        """Counted from 0, with a step of its own for each thing in a list that is in order."""
        earlier = [each for each in self._asked if each.step < command.step]
        lists = sum(len(each.things) - 1 for each in earlier if "ordered" in each.flags)
        return len({each.step for each in earlier}) + lists

    def _last_lids(self) -> Iterator[Clause]:
        """Lids are opened as they need to be, so only the last word on each counts."""
        for name, command in {str(each.target): each for each in self._lids}.items():
            step = self._step(max(self._asked, key=self._step) if command.negated else command)
            yield Clause(name, (command.action == "open") != command.negated, "open", step=step)

    def _pins(self) -> Iterator[Clause]:
        """What is to be left alone is not moved even to make room."""
        regions, kept = self._referents.site.regions, list(self._bans.kept())
        for command, noun in ((c, noun) for c in self._asked for noun in c.things):
            # To clear the table into the cupboard, nothing may be taken out and put on the table.
            source = regions.get(str(noun.source)) if noun.what == ANYTHING else None
            if source and "spare" in source.properties and isinstance(command.target, str):
                kept += self._referents.matches(Noun(noun.span), command.target)
        for name in dict.fromkeys(kept):
            region = self._referents.where(name)
            if name not in self._selector.sent and region in self._referents.situation.regions:
                yield Clause(name, region)

    def _check_shut(self, clause: Clause, wording: Wording) -> None:
        shut = self._bans.barred("open")
        if clause.variable != "at" and (shut or self._bans.barred("close")):
            raise self._ask.again("I cannot do that without using the lid.")
        if clause.target in shut and wording.place:
            text = f"The {spoken(str(clause.target))} is not to be opened. Where do you mean"
            raise self._ask.for_place(
                text, wording.place, (p for p in self._ask.places if p not in shut)
            )
        is_seen = clause.quantifier != "all" and any(
            self._referents.is_a(name, clause.what) for name in self._selector.sent
        )
        if shut and not is_seen:
            raise self._ask.again("I cannot do that without opening what is to stay shut.")

    def _write(self, command: Command) -> Iterator[Worded]:
        step = self._step(command)
        if command.action == "swap":
            yield from self._swap(command, step)
            return
        if not command.things:
            at = command.place[0] if command.place else len(self._ask.request)
            raise self._ask.for_thing("You did not say what to move.", (at, at))
        for at, noun in enumerate(command.things):
            step += bool(at and "ordered" in command.flags)
            if not command.target and self._personal.is_choice(noun):
                noun.quantity = "some"
            if command.action not in ("move", "tidy"):
                yield self._clause(
                    noun, command, Clause(noun.what, True, command.action, step=step)
                )
            elif target := self._target(command):
                yield self._clause(noun, command, Clause(noun.what, target, step=step))
            else:
                yield from self._put_away(noun, command, step)

    def _swap(self, command: Command, step: int) -> Iterator[Worded]:
        found = [name for noun in command.things for name in self._selector.objects(noun)]
        if len(found) != 2:
            raise self._ask.again("I can swap two things, no more and no fewer.")
        for ours, theirs in (found, found[::-1]):
            yield Clause(ours, self._referents.where(theirs), step=step), Wording()

    def _target(self, command: Command) -> str | None:
        """None where the user's profile is to say."""
        if isinstance(target := command.target, Beside):
            for each in reversed(self._asked[: self._asked.index(command)]):
                is_named = any(
                    target.noun.pronoun or n.what == target.noun.what for n in each.things
                )
                if isinstance(each.target, str) and is_named:
                    return each.target
            return Places(self._referents, self._ask).beside(target, command.things)
        if target or command.action == "tidy" or "away" in command.flags:
            return target
        is_fetched = command.flags & {"me", "wish"} or command.verb == "serve"
        is_fetched = is_fetched or all(self._personal.is_choice(noun) for noun in command.things)
        if len(handovers := self._referents.handovers) == 1 and is_fetched:
            return handovers[0]
        start, end = command.things[0].span[0], max(noun.span[1] for noun in command.things)
        raise self._ask.for_place(f"Where should {self._ask.quote((start, end))} go", (end, end))

    def _put_away(self, noun: Noun, command: Command, step: int) -> Iterator[Worded]:
        homes = dict(self._personal.homes(noun))
        left_out = {kind for each in noun.but for kind in self._selector.whole_kinds(each)}
        if len(set(homes.values())) == 1 and noun.what != ANYTHING:
            yield self._clause(noun, command, Clause(noun.what, homes.popitem()[1], step=step))
        elif noun.quantity == "all":
            for kind in (each for each in homes if each not in left_out):
                clause = Clause(kind, homes[kind], step=step)
                yield self._clause(replace(noun, what=kind), command, clause, is_part=True)
        else:
            text, end = f"Where should {self._ask.quote(noun.span)} go", noun.span[1]
            raise self._ask.for_place(text, (end, end))

    def _clause(
        self, noun: Noun, command: Command, clause: Clause, is_part: bool = False
    ) -> Worded:
        selector, referents, target = self._selector, self._referents, str(clause.target)
        clause = selector.select(noun, clause, is_part)
        is_repeated = sum(each.span == noun.span for c in self._asked for each in c.things) > 1
        if noun.quantity == "some" and is_repeated:  # "Cook a steak and serve it": the same one.
            fitting = self._same.setdefault(noun.span, selector.choose(noun, clause, False, False))
            chosen = selector.meant(fitting, noun)[: noun.count]
            clause = excluding(clause, [n for n in selector.meant(clause, noun) if n not in chosen])
        elif noun.quantity == "some":
            is_state = bool(command.flags & {"wish", "ensure"})
            clause = selector.choose(noun, clause, is_state, target in referents.handovers)
        meant = selector.meant(clause, noun)
        if noun.quantity == "some":
            meant.sort(key=lambda name: (name in selector.sent, referents.where(name) != target))
            del meant[noun.count :]
        if clause.variable == "at":
            self._check_needs(meant, command, target)
            selector.sent |= dict.fromkeys(meant, target)
        return clause, Wording(noun.span, command.place)

    def _check_needs(self, things: list[str], command: Command, target: str) -> None:
        """Nothing is cooked, or else changed for good, just so that it may be put somewhere."""
        situation, asked = self._referents.situation, {each.action for each in self._asked}
        verbs = {n: v.verbs[0] for n, v in situation.domain.variables.items() if v.verbs}
        places = [name for name in situation.regions if self._referents.is_a(name, target)]
        for thing in things if places else ():
            operator = situation.operator(ToolCall("place", (thing, places[0])), situation.state)
            for need in (each.then for each in (operator.needs if operator else ())):
                if need.name in verbs.keys() - asked and not need.test(situation.state[need.key]):
                    verb = verbs[need.name]
                    words = self._ask.request[slice(*command.things[0].span)]
                    raise self._ask.either(
                        f"{thing} may not go there as it is. Shall I {verb} it first?",
                        yes=f"{verb} {words}. {self._ask.request}",
                    )
