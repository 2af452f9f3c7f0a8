"""The ways in which a piece of a request goes on with the command before it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from ensue.language.grammar.attachment import Attached
from ensue.language.grammar.commands import Command, Draft
from ensue.language.grammar.pieces import Piece
from ensue.model.domain import ANYTHING


class Fate(Enum):
    JOINED = auto()
    """The piece has become part of the command before it."""
    ALONE = auto()
    """It makes a command of its own."""


@dataclass(frozen=True)
class Seam:
    draft: Draft
    before: Command
    piece: Piece
    said: Attached
    command: Command
    """What the piece would be by itself."""

    @property
    def is_about_same(self) -> bool:
        """Whether it names nothing, or only by pronouns what the command before it does."""
        earlier = {noun.what for noun in self.before.things}
        refers = all(
            noun.pronoun or not (noun.what or noun.other or (self.piece.is_bare and noun.source))
            for noun in self.said.raw
        )
        return refers and all(noun.what in earlier for noun in self.said.things)

    @property
    def is_in_list(self) -> bool:
        """Whether its things may be the last of a list: no verb and no new sentence come first."""
        piece, raw = self.piece, self.said.raw
        is_subject = bool(raw) and (not piece.verb or piece.verb.span > raw[0].span)
        return is_subject and not piece.links & {"stop", "then", "but", "before", "after"}

    @property
    def is_awaited(self) -> bool:
        """Whether the command before waits for this piece to say where its things go."""
        if not self.before.fallback or self.is_in_list:
            return self.before.is_open
        is_near = bool(self.said.things) or "stop" not in self.piece.links
        return self.before.is_open and self.is_about_same and is_near

    def take_over(self) -> Fate:
        """Have the piece's command take the place of the one before, with the things of both."""
        self.draft.commands.remove(self.before)
        own = [] if self.is_about_same else self.command.things
        self.command.things = [*self.before.things, *own]
        return Fate.ALONE


def fate(seam: Seam) -> Fate:
    return next(filter(None, (rule(seam) for rule in _RULES)), Fate.ALONE)


def _takes_back(seam: Seam) -> Fate | None:
    """For "in the box, no, in the cupboard", "the mug, I mean the soup" and "no, leave it"."""
    before, said, command = seam.before, seam.said, seam.command
    if not ("no" in seam.piece.links or "instead" in command.flags):
        return None
    if seam.is_about_same and (command.negated or command.action == "keep"):
        return seam.take_over()
    if command.action != before.action or command.negated or before.negated:
        return None
    if "too" in command.flags or (said.target and before.target and not seam.is_about_same):
        named = {noun.what for noun in said.things}
        earlier = [c for c in seam.draft.commands if named & {noun.what for noun in c.things}]
        for each in earlier:
            each.things = [noun for noun in each.things if noun.what not in named]
        if not earlier and "too" not in command.flags:
            if before.target != said.target:
                raise seam.draft.ask.again("I am not sure how much of that you took back.")
            earlier, before.things = [before], []
        seam.draft.commands = [c for c in seam.draft.commands if c.things or c not in earlier]
        return None if "too" in command.flags and not said.target else Fate.ALONE
    if not seam.is_about_same or any(noun.quantity for noun in said.raw):
        before.things[-1:] = said.things
    before.loose &= not said.target
    before.flags |= command.flags & {"goes", "always"}
    seam.draft.aim(before, said)
    return Fate.JOINED


def _leaves_there(seam: Seam) -> Fate | None:
    """For "cook the meat and leave it there", which asks for nothing more."""
    is_done = seam.before.action != "keep" and not (seam.before.negated or seam.before.is_open)
    is_left = seam.command.verb == "leave" and seam.command.action == "keep"
    is_asked = is_done and seam.before.action != "remark" and bool(seam.before.things)
    return Fate.JOINED if is_asked and is_left and seam.is_about_same else None


def _shares_verb(seam: Seam) -> Fate | None:
    """For "the soup and the spam stay", and "take the meat and cook it"."""
    if not seam.is_awaited or seam.command.is_move or seam.command.action == "remark":
        return None
    is_list = seam.is_in_list and ("bare" in seam.before.flags or not seam.before.verb)
    return seam.take_over() if is_list or seam.is_about_same else None


def _keeps_together(seam: Seam) -> Fate | None:
    """For "keep the soup and the apple in the cupboard", which may or may not be there."""
    before, command, piece = seam.before, seam.command, seam.piece
    is_list = before.verb == "leave" and before.action == "keep" and "and" in piece.links
    if (
        not (is_list and piece.is_bare and command.target)
        or before.things[-1].source
        or seam.said.leads
    ):
        return None
    seam.take_over()
    if all(seam.draft.referents.matches(noun, str(command.target)) for noun in command.things):
        seam.draft.referents.select(command.things, str(command.target))
        command.action, command.target = "keep", None
    return Fate.ALONE


def _names_tray(seam: Seam) -> Fate | None:
    """For "cooked meat: plate"."""
    raw, ask = seam.said.raw, seam.draft.ask
    is_label = len(raw) == 1 and raw[0].what in ask.places and " " not in ask.quote(raw[0].span)
    if not (seam.is_awaited and is_label and seam.piece.links == {"comma"}) or seam.said.target:
        return None
    seam.draft.aim(seam.before, Attached(target=raw[0].what, place=raw[0].span))
    return Fate.JOINED


def _narrows(seam: Seam) -> Fate | None:
    """For "the mug, the one on the table", "the mugs, both of them" and "but only the apples"."""
    before, said, piece = seam.before, seam.said, seam.piece
    is_one = len(said.raw) == 1 and bool(said.things and before.things)
    if not (piece.is_bare and is_one) or "and" in piece.links or before.action == "keep":
        return None
    raw, noun, earlier = said.raw[0], said.things[-1], before.things[-1]
    if (
        before.fallback
        and not raw.what
        and raw.quantity == "the"
        and raw.count == 2
        and not earlier.plural
    ):
        return None if said.target else Fate.JOINED
    if before.things[1:] and not raw.what and raw.quantity in ("all", "the") and not raw.source:
        seam.draft.aim(before, said)  # "The soup and the apple, both of them."
        return Fate.JOINED
    if "only" in piece.flags and seam.draft.referents.overlap(noun, earlier):
        if before.target and not before.loose:
            said.select(seam.draft.referents)
    else:
        is_again = raw.what == earlier.what if raw.what else raw.quantity and not raw.other
        links = piece.links - {"comma", "stop" if raw.wants_place else ""}
        is_second = (said.target and before.target) or (earlier.source and raw.source)
        if not is_again or is_second or links or "too" in piece.flags:
            return None
    before.things[-1] = replace(noun, but=earlier.but, source=noun.source or earlier.source)
    seam.draft.aim(before, said)
    return Fate.JOINED


def _gives_place(seam: Seam) -> Fate | None:
    """For "take the mug and put it in the box", and "the mug on the table, into the box"."""
    before, said, command = seam.before, seam.said, seam.command
    if not (command.is_move and said.target and seam.is_about_same):
        return None
    if seam.is_awaited:
        before.action, before.step = "move", seam.draft.step
        before.verb, before.flags = command.verb or before.verb, before.flags | command.flags
    elif not (before.is_move and before.loose):
        return None
    elif said.things and (before.verb == "put" or "then" in seam.piece.links):
        return Fate.ALONE
    if any(noun.quantity for noun in said.raw):  # "Take the mugs and put one of them..."
        before.things = said.things
    seam.draft.aim(before, said)
    return Fate.JOINED


def _lengthens_list(seam: Seam) -> Fate | None:
    """For "put the mug, the soup and the spam in the box", and "cook this and that"."""
    before, said, command = seam.before, seam.said, seam.command
    if not said.things:
        return None
    if command.is_move and seam.is_awaited and seam.piece.verb and seam.is_about_same:
        before.things, before.flags = said.things, before.flags | command.flags
        return Fate.JOINED
    if command.is_move and seam.is_awaited:
        is_whole = said.target and seam.piece.verb and (before.verb or "me" in before.flags)
        is_whole = is_whole or (before.verb == "clear" and "and" not in seam.piece.links)
        return Fate.ALONE if is_whole else _append(seam)
    if command.action == before.action != "move" and seam.piece.is_bare and not said.target:
        before.things += said.things
        return Fate.JOINED
    return None


def _append(seam: Seam) -> Fate:
    before, said = seam.before, seam.said
    if isinstance(source := said.things[0].source, str) and not said.things[0].wants_place:
        seam.draft.referents.share(before.things, source)
    if "leads" in before.flags and isinstance(source := before.things[-1].source, str):
        seam.draft.referents.share(said.things, source)  # "From the table, take this and that."
    before.things = [*before.things, *said.things]
    before.flags |= seam.command.flags & {"me", "goes", "ordered"}
    seam.draft.aim(before, said)
    before.loose = said.loose
    return Fate.JOINED


def _follows_place(seam: Seam) -> Fate | None:
    """For "in the box, put the mugs"."""
    before, said = seam.before, seam.said
    if not (seam.command.is_move and before.is_move and before.target and not before.things):
        return None
    if said.loose:
        said.select(seam.draft.referents)
    if said.target:
        return Fate.ALONE
    before.things = seam.draft.mentioned = said.things
    before.flags.add("leads")
    return Fate.JOINED


def _shares_place(seam: Seam) -> Fate | None:
    """For "put the mugs in the box, and the soup", which may yet get a place of its own."""
    before, said, command, piece = seam.before, seam.said, seam.command, seam.piece
    has_place = before.target or before.fallback
    if not (command.is_move and before.is_move and has_place and said.things):
        return None
    is_also = "too" in piece.flags
    if is_also and piece.is_bare and said.loose:
        said.select(seam.draft.referents)
    if said.target or not (piece.is_bare or is_also) or ("out" in piece.flags):
        return None
    command.fallback, command.target, command.loose = before, None, False
    if is_also or "leads" in before.flags:
        command.target, command.place = before.target, before.place
        command.flags |= before.flags & {"leads"}
    return Fate.ALONE


def _was_source(seam: Seam) -> Fate | None:
    """For "move the mug on the table and the soup to the box"."""
    before, said, piece = seam.before, seam.said, seam.piece
    is_subject = "bare" in before.flags and not piece.verb and "goes" in piece.flags
    is_listed = seam.is_in_list and (piece.is_bare or is_subject)
    if not (seam.command.is_move and before.is_move and before.loose and said.target and is_listed):
        return None
    referents, noun, place = seam.draft.referents, before.things[-1], str(before.target)
    is_bound = before.verb != "put" and (said.preposition == "to" or noun.what == ANYTHING)
    is_idle = before.verb != "put" and said.preposition != "in" and referents.are_at(noun, place)
    if not (is_subject or is_bound or is_idle or referents.singles_out(noun, place)):
        return None
    referents.select(before.things, place)
    before.target, before.loose = None, False
    return _append(seam)


_RULES: tuple[Callable[[Seam], Fate | None], ...] = (
    _takes_back,
    _leaves_there,
    _shares_verb,
    _keeps_together,
    _names_tray,
    _narrows,
    _gives_place,
    _lengthens_list,
    _follows_place,
    _shares_place,
    _was_source,
)
