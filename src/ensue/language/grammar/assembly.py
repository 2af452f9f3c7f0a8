"""Puts a request's pieces together as commands."""

from dataclasses import replace

from ensue.language.grammar.attachment import Attached, Attacher
from ensue.language.grammar.commands import LIDS, Command, Draft
from ensue.language.grammar.joins import Fate, Seam, fate
from ensue.language.grammar.phrases import Beside, Noun
from ensue.language.grammar.pieces import Piece
from ensue.language.grammar.referents import Referents
from ensue.language.questions import Asker
from ensue.model.domain import ANYTHING

_VERBAL = {"goes", "wish", "is", "stays"}


def assemble(pieces: list[Piece], referents: Referents, ask: Asker) -> list[Command]:
    assembler = _Assembler(referents, ask)
    for piece in pieces:
        assembler.add(piece)
    if "no" in pieces[-1].links and not (pieces[-1].phrases or pieces[-1].flags or pieces[-1].verb):
        raise ask.again("You seem to have taken that back.")
    commands = assembler.draft.commands
    for command in commands:
        if command.fallback and command.target is None:
            command.target, command.place = command.fallback.target, command.fallback.place
    if commands and all(each.flags & {"before", "after"} for each in commands):
        raise ask.again("That only says when.")
    return _without_headings(commands, referents)


def _without_headings(commands: list[Command], referents: Referents) -> list[Command]:
    """In "clear the table: mugs to the box, the rest away", the start says what the rest is."""
    rests = [noun for command in commands for noun in command.things if noun.other]
    if not (rests and commands[0].verb == "clear" and commands[0].is_open and commands[0].things):
        return commands
    for noun in (noun for command in commands[1:] for noun in command.things):
        if noun.other or referents.is_ambiguous(noun):
            noun.source = noun.source or commands[0].things[0].source
    return commands[1:]


class _Assembler:
    def __init__(self, referents: Referents, ask: Asker) -> None:
        self.draft, self._attacher = Draft(referents, ask), Attacher(referents, ask)
        self._referents, self._ask = referents, ask
        self._excepting: Command | None = None
        """The command whose list of exceptions is under way."""
        self._carried: set[str] = set()
        """What holds for the rest of a sentence once it is said, such as "always"."""

    def add(self, piece: Piece) -> None:
        draft, before = self.draft, self.draft.last
        draft.follow_order(piece)
        self._carried = set() if "stop" in piece.links else self._carried
        self._carried |= piece.flags & {"always", "ensure"}
        piece.flags |= self._carried - {"ensure"}
        if not (piece.phrases or piece.verb or piece.flags & {"stays", "not"}):
            if before and "stop" not in piece.links:
                before.flags |= piece.flags & {"ordered", "always", "once"}
            return
        if piece.phrases and not piece.verb and all(map(self._is_appliance, piece.phrases)):
            return  # "Use the grill to..."
        excepting, self._excepting = self._excepting, None
        is_listed = piece.is_bare and all(isinstance(p, Noun) and p.regions for p in piece.phrases)
        if piece.action in LIDS or self._lifts_lid(piece):
            self._lids(piece, "close" if piece.action == "close" else "open")
        elif before and before.action in LIDS and is_listed:
            self._lids(piece, before.action)
        else:
            said = self._attacher.attach(piece, draft.mentioned, self._is_selective(piece))
            if self._leaves_out(piece, said, excepting):
                self._except(piece, said, excepting or before)
            else:
                self._command(piece, said)
            self._move_tray(said)

    def _is_selective(self, piece: Piece) -> bool:
        """Whether a lone "on the table" in it can only say which object is meant."""
        is_asked = piece.verb or "wish" in piece.flags or "after" in piece.links
        is_told = "is" in piece.flags and not (is_asked or "ensure" in self._carried)
        return is_told or bool(piece.links & {"remark", "fact"}) or piece.action == "touch"

    def _is_appliance(self, phrase: object) -> bool:
        regions = phrase.noun.regions if isinstance(phrase, Beside) and phrase.together else None
        return bool(regions and self._referents.is_appliance(regions[0]))

    def _lifts_lid(self, piece: Piece) -> bool:
        """As in "take the lid off" and "leave the lid off"."""
        nouns = [each for each in piece.phrases if isinstance(each, Noun)]
        if piece.action not in ("take", "leave") or piece.things or not nouns:
            return False
        return all(self._referents.site.regions[name].lid_of for name in nouns[0].regions or ())

    def _lids(self, piece: Piece, action: str) -> None:
        before = self.draft.last
        if named := [noun for noun in piece.things if not noun.pronoun]:
            raise self._ask.again(f"I cannot {action} {self._ask.quote(named[0].span)}.")
        for container in self._attacher.places.containers(piece):
            self.draft.add(Command(action, [], container, negated="not" in piece.flags))
        if before and before.is_open:  # "Take the mug, open the box and put it in."
            self.draft.last = before

    def _move_tray(self, said: Attached) -> None:
        if said.load:
            load = Command("move", [said.load], said.things[-1].what, step=self.draft.step)
            self.draft.commands.append(load)
        if said.tray_to and said.place:
            tray = Noun(said.place, str(said.target), quantity="the")
            self.draft.commands.append(Command("move", [tray], *said.tray_to, step=self.draft.step))

    def _leaves_out(self, piece: Piece, said: Attached, excepting: Command | None) -> bool:
        """Whether a piece starts a list of exceptions, or goes on with one."""
        before = self.draft.last
        if not said.things or "only" in piece.flags:
            return False
        # In "all the meat but the cooked piece goes in the grill", the verb is the meat's.
        is_after = not piece.verb or piece.verb.span > said.raw[0].span
        awaits = bool(before and not before.verb and (before.target is None or before.loose))
        is_part = piece.is_bare or (awaits and is_after and "stays" not in piece.flags)
        is_broad = bool(before and any(each.quantity == "all" for each in before.things))
        if "except" in piece.links:
            return is_part or not said.target
        if "not" in piece.flags:
            is_verbless = not piece.verb and not piece.flags & _VERBAL
            return is_verbless or (is_part and "not" in piece.links)
        if "but" in piece.links:
            return is_part and is_broad
        if not (excepting and is_part) or piece.links & {"stop", "then"} or "too" in piece.flags:
            return False
        if "not" in excepting.flags and "and" not in piece.links:  # "Not the soup, the sugar."
            return False
        if not any(self._referents.overlap(said.things[0], each) for each in excepting.things):
            return not said.target
        return not said.target or excepting.is_open or excepting.loose or said.loose

    def _except(self, piece: Piece, said: Attached, command: Command | None) -> None:
        """Leave things out of a command. A place after them may still be where the rest go."""
        draft = self.draft
        if said.loose and not (command and command.is_open):
            said.select(self._referents)
        if not (command and command.things):  # "Except for the phone, put everything away."
            draft.add(Command("keep", said.things, verb="except"))
            self._excepting = Command("keep", [], flags=piece.flags)
            return
        last, owner = said.things[-1], command.things[-1]
        is_taken = (
            command.is_open and command.verb in ("take", "move", "clear") and not owner.source
        )
        if (
            is_taken
            and last.source
            and not (last.wants_place or self._referents.is_ambiguous(replace(last, source=None)))
        ):
            owner.source = last.source  # "Take everything but the mugs off the table."
        for noun in said.things:
            if noun.quantity == "some" and command.things[-1].what == ANYTHING:
                command.things[-1].what = noun.what  # "All but one of the mugs."
            earlier = [each for other in draft.commands for each in other.things]
            nearest = [each for each in command.things if self._referents.overlap(each, noun)]
            for owner in nearest or [e for e in earlier if self._referents.overlap(e, noun)]:
                owner.but = [*owner.but, noun]
        if said.target and (command.is_open or command.loose):
            draft.aim(command, said)
        elif said.target:
            draft.add(Command("move", said.things, said.target, said.place, "not" in piece.flags))
        else:
            self._excepting = command
            draft.mentioned = command.things if command.is_open else said.things

    def _action(self, piece: Piece, said: Attached) -> str:
        before, verb, negated = self.draft.last, piece.action, "not" in piece.flags
        if self._is_selective(piece) and verb != "touch":
            return "keep" if "stays" in piece.flags else "remark"
        if said.variable:
            return said.variable
        if negated and "wish" in piece.flags and not (verb or said.target):
            return "remark"  # "I don't need the apples."
        if verb in ("leave", "touch") or "stays" in piece.flags:
            matches = self._referents.matches
            is_there = said.loose and all(matches(noun, str(said.target)) for noun in said.things)
            is_sent = (verb == "leave" and negated) or (said.target and not is_there)
            return "move" if is_sent or said.is_barred else "keep"
        if verb in ("tidy", "swap") and not said.target:
            return verb
        goes_on = piece.is_bare and (
            "stop" not in piece.links or "too" in piece.flags or "no" in piece.links
        )
        if before and goes_on and not (said.target or "only" in piece.flags):
            return "move" if before.action in LIDS or before.verb == "except" else before.action
        return "keep" if negated and said.things and not said.target else "move"

    def _command(self, piece: Piece, said: Attached) -> None:
        draft, before, action = self.draft, self.draft.last, self._action(piece, said)
        negated = "not" in piece.flags and (piece.action != "leave" or bool(said.target))
        negated |= said.is_barred
        negated &= action not in ("keep", "remark")
        if action == "keep":
            said.select(self._referents)
        elif negated and said.loose and not piece.verb:  # "The phone doesn't belong on the table."
            self._referents.select(said.things, str(said.target))
        flags = piece.flags | (piece.links & {"no", "fact", "before", "after"})
        flags |= {name for name, so in (("leads", said.leads), ("bare", piece.is_bare)) if so}
        command = Command(action, said.things, said.target, said.place, negated)
        command.verb, command.flags, command.loose = piece.action, flags, said.loose
        if before and piece.is_bare and "stop" not in piece.links and "only" not in piece.flags:
            command.verb = "put" if before.verb == "clear" else before.verb
            command.negated = before.negated and not said.target
            command.flags |= before.flags & {"wish", "ensure", "goes", "no"}
        if before and before.action == "open" and piece.action == "put":
            command.fallback = before  # "Open the box and insert the phone."
        if before and fate(Seam(draft, before, piece, said, command)) is Fate.JOINED:
            return
        topics = ("remark", *self._referents.site.domain.variables)
        is_treated = bool(before and before.action in topics)
        if not command.things and action == "tidy":
            command.things = [Noun(piece.span, ANYTHING, quantity="all", source=said.source)]
        elif not command.things and (action != "move" or not piece.is_bare or is_treated):
            command.things = [replace(each) for each in draft.mentioned]
        if command.things or command.target:
            draft.add(command)
        elif piece.phrases or command.negated or piece.action not in ("put", "take", "move"):
            raise self._ask.again(f"I cannot make sense of {self._ask.quote(piece.span)}.")
