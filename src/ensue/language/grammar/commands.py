"""What a request asks for, one command for each verb or place, as they are being put together."""

from dataclasses import dataclass, field

from ensue.language.grammar.attachment import Attached
from ensue.language.grammar.phrases import Beside, Noun
from ensue.language.grammar.pieces import Piece
from ensue.language.grammar.referents import Referents
from ensue.language.questions import Asker
from ensue.state.dialogue import Span

LIDS = ("open", "close")


@dataclass(eq=False)
class Command:
    action: str
    """``move``, ``keep``, ``tidy``, ``swap``, ``open``, ``close``, ``remark``, or a variable."""
    things: list[Noun]
    target: str | Beside | None = None
    place: Span | None = None
    """Where the target was named."""
    negated: bool = False
    step: float = 0.0
    verb: str = ""
    flags: set[str] = field(default_factory=set)
    """Those of its piece, with "bare" if it had no verb and "leads" if its place came first."""
    fallback: "Command | None" = None
    """The command whose target it shares, unless what follows gives it one."""
    loose: bool = False
    """True if what follows may yet show that its "on the table" says which, and not where to."""

    @property
    def is_move(self) -> bool:
        return self.action == "move" and not self.negated

    @property
    def is_open(self) -> bool:
        """Whether its things still wait for a place."""
        return self.action in ("move", "tidy") and self.target is None and not self.negated


class Draft:
    """The commands so far."""

    def __init__(self, referents: Referents, ask: Asker) -> None:
        self.referents, self.ask = referents, ask
        self.commands: list[Command] = []
        self.last: Command | None = None
        """The one that the next piece may go on with."""
        self.mentioned: list[Noun] = []
        """What "it" or "them" stands for."""
        self.step = self._next_step = 0.0

    def add(self, command: Command) -> None:
        command.step = self.step
        self.commands.append(command)
        self.last, self.mentioned = command, command.things or self.mentioned

    def aim(self, command: Command, said: Attached) -> None:
        """Give a command its target, if one is said. One that it seemed to have is a source."""
        self.last, self.mentioned = command, command.things
        if said.target:
            if command.loose and isinstance(command.target, str):
                self.referents.select(command.things, command.target)
            command.target, command.place, command.loose = said.target, said.place, False

    def follow_order(self, piece: Piece) -> None:
        """Move on to the step of a piece. "Before" and "after" put one between two others."""
        links, steps = piece.links, [each.step for each in self.commands] or [0.0]
        leads = bool(links & {"stop", "then", "and"})
        is_new = bool(piece.verb or piece.flags & {"goes", "wish"}) or "stop" in links
        if is_new:
            self.step = self._next_step
        if links & {"then", "before"} or "last" in piece.flags:
            self.step = max(steps) + 1
        if "first" in piece.flags and self.commands:
            self.step = min(steps) - 1
        elif "after" in links and not leads:
            self.step -= 0.5
        if is_new or links & {"then", "before", "after"} or piece.flags & {"first", "last"}:
            goes_back = ("before" in links and leads) or "last" in piece.flags
            goes_on = "after" in links or "first" in piece.flags
            self._next_step = self.step + (-0.5 if goes_back else 0.5 if goes_on else 0.0)
