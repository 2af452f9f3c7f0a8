"""What a request was taken to mean, and the question asked when that is not clear."""

from dataclasses import dataclass, field

from ensue.state.task import Clause, ErrorCode, TaskError

Span = tuple[int, int]
"""Where some words start and end in a request, in characters."""


@dataclass(frozen=True)
class Wording:
    """The words from which a clause came, so that an answer can take their place."""

    thing: Span | None = None
    place: Span | None = None


@dataclass(frozen=True)
class Reading:
    clauses: tuple[Clause, ...] = ()
    wordings: tuple[Wording, ...] = ()
    """One for each clause, if the reader knows them."""
    reasons: tuple[str, ...] = ()
    """Why the robot chose as it did, where the request left the choice to it."""
    facts: tuple[str, ...] = ()
    """What the user has just said about themselves, to be kept."""
    corrections: tuple[tuple[str, str], ...] = ()
    """Where the user has just said that things always go."""
    personal: bool = False
    """Whether it rests on the user's profile, and so has to follow a change in that."""


@dataclass(frozen=True)
class Question:
    """An answer yields a mended request, which is then read afresh."""

    text: str
    choices: dict[str, str] = field(default_factory=dict)
    """The request that follows from each expected answer: a name, or yes, no, all or any."""
    frame: tuple[str, str] | None = None
    """If any words will do as an answer: what goes before and after them."""
    about: str = ""
    """The object whose kind is asked for, if so. Each choice is then a kind, and no request."""

    @property
    def is_open(self) -> bool:
        """Whether the answer is a remark of its own, and takes the place of no words."""
        return bool(self.frame and self.frame[0].endswith(": "))


class NeedsAnswer(TaskError):
    def __init__(self, question: Question) -> None:
        super().__init__(ErrorCode.NEEDS_ANSWER, question.text)
        self.question = question


class Unclear(TaskError):
    """A goal that cannot be pursued as it stands. One given in words is then asked about."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        clauses: tuple[int, ...] = (),
        objects: tuple[str, ...] = (),
    ) -> None:
        super().__init__(code, message)
        self.clauses, self.objects = clauses, objects
        """The places in the goal of the clauses at fault, and the objects that they concern."""
