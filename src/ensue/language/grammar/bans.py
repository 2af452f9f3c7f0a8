"""What a request rules out, applied to what it asks for."""

from collections.abc import Iterator
from dataclasses import replace

from ensue.language.english import spoken
from ensue.language.grammar.commands import Command
from ensue.language.grammar.phrases import Noun
from ensue.language.grammar.referents import Referents
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING


class Bans:
    def __init__(self, commands: list[Command], referents: Referents, ask: Asker) -> None:
        self._all, self._referents, self._ask = commands, referents, ask
        self.asked = [c for c in commands if c.action not in ("keep", "remark") and not c.negated]

    def apply(self) -> None:
        for before, command in zip([None, *self._all], self._all, strict=False):
            if command.action == "keep" or command.negated:
                for banned in command.things:
                    self._take_out(command, banned)
            if before and command.negated and not command.things:
                self._check_place(before, command)
        for remark in (each for each in self._all if each.action == "remark"):
            for thing in remark.things:
                self._check_remark(thing, is_fact="fact" in remark.flags)

    def kept(self) -> Iterator[str]:
        """The objects in sight that are to be left alone by name."""
        nouns = (noun for each in self._all if each.action == "keep" for noun in each.things)
        for noun in (each for each in nouns if not _is_rest(each)):
            yield from self._referents.matches(noun)

    def barred(self, action: str) -> set[str]:
        """The containers that are not to be opened, or else closed."""
        return {str(each.target) for each in self._all if each.negated and each.action == action}

    def _covering(self, thing: Noun) -> list[tuple[Command, Noun]]:
        named = ((command, noun) for command in self.asked for noun in command.things)
        return [(command, noun) for command, noun in named if self._referents.overlap(noun, thing)]

    def _take_out(self, ban: Command, banned: Noun) -> None:
        """Leave what is to stay, or not to go somewhere, out of every command that covers it."""
        if banned.other or (_is_rest(banned) and ban.target is None):
            return
        for command, noun in self._covering(banned):
            applies = ban.action == command.action and ban.target in (None, command.target)
            is_means = self._referents.is_appliance(ban.target) and command.target is None
            applies |= is_means and ban.action == "move"  # "Cook it, but not in the grill."
            # In "leave the food alone, but put the apple in the box", the narrower wins.
            is_general = banned.quantity == "all" and not (banned.source or ban.negated)
            ours, theirs = self._referents.kinds(noun), self._referents.kinds(banned)
            is_part = noun.quantity != "all" or noun.source or noun.values
            is_narrower = ours < theirs or (ours == theirs and is_part)
            if "no" in ban.flags and ours <= theirs and command.things[1:]:
                command.things.remove(noun)  # "The apples and the spam. No, leave the spam."
            elif (applies or ban.action == "keep") and not (is_general and is_narrower):
                noun.but = [*noun.but, replace(banned)]
        is_there = isinstance(ban.target, str) and self._referents.matches(banned, ban.target)
        if is_there and not ban.verb and not self._covering(banned):
            end, others = len(self._ask.request), set(self._ask.places) - {ban.target}
            raise self._ask.for_place(
                f"Where should {self._ask.quote(banned.span)} go",
                (end, end),
                [name for name in self._ask.places if name in others],
                ". Move them to the {}",
            )

    def _check_place(self, before: Command, ban: Command) -> None:
        """For "in the box, not in the box", and "open it but don't open it"."""
        if not before.negated and (before.action, before.target) == (ban.action, ban.target):
            place = spoken(str(ban.target))
            raise self._ask.again(f"The {place} is both asked for and ruled out.")

    def _check_remark(self, thing: Noun, is_fact: bool) -> None:
        """To say "I am using the phone" may or may not take it out of "everything"."""
        referents, name = self._referents, spoken(thing.what)
        if (
            thing.source
            and referents.matches(replace(thing, source=None))
            and not referents.matches(thing)
        ):
            raise self._ask.again(f"I see no {name} at the {spoken(str(thing.source))}.")
        covering = [] if is_fact else [noun for _, noun in self._covering(thing)]
        is_spared = any(referents.overlap(each, thing) for noun in covering for each in noun.but)
        is_unnamed = all(referents.kinds(noun) > referents.kinds(thing) for noun in covering)
        if is_unnamed and not is_spared and any(noun.quantity == "all" for noun in covering):
            raise self._ask.either(
                f"You mention the {name}. Does the request apply to that too?",
                yes=self._ask.with_words(thing.span, "stuff"),
                no=f"{self._ask.request}. Leave every {name} alone",
            )


def _is_rest(noun: Noun) -> bool:
    return noun.other or (noun.what == ANYTHING and not noun.source)
