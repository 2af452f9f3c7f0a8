"""One task's dealings with its user: the request, a question and its answer, the profile."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace

from ensue.executive.context import Context
from ensue.executive.journal import Entry
from ensue.executive.strangers import CALLED
from ensue.language.answers import mend
from ensue.language.lexicon import Lexicon, check_length
from ensue.language.questions import question_about
from ensue.language.reader import Reader
from ensue.model.files import InputError
from ensue.model.profiles import Profile, Profiles
from ensue.planning.goals import Goal, Meaning
from ensue.planning.operators import State
from ensue.planning.situation import Situation
from ensue.state.belief import UNKNOWN
from ensue.state.dialogue import NeedsAnswer, Reading, Unclear
from ensue.state.events import Kind
from ensue.state.task import ErrorCode, TaskError
from ensue.tools.runner import Steps

Read = Callable[[str, Situation, Profile], Future[Reading]]
"""Starts reading a request. The future may raise ``NeedsAnswer``, or another ``TaskError``."""


class Conversation:
    def __init__(self, context: Context, read: Read, lexicon: Lexicon, profiles: Profiles) -> None:
        self._context, self._read, self._lexicon, self._profiles = context, read, lexicon, profiles
        self._profile = Profile()
        """As it was when the request was read."""
        self._naming: State = {}
        self._lesson = Reading()

    def take_answer(self, entry: Entry, answer: str) -> Meaning:
        """Mend the request by an answer. Gives what still holds of the task's meaning."""
        context, question = self._context, entry.meaning.question
        assert question
        with _reported(ErrorCode.NOT_READY):  # An unknown word calls for the word model.
            tasks = context.site.domain.tasks
            mended = mend(question, answer, context.task.request, self._lexicon, tasks)
        context.question = None
        if question.about and mended == UNKNOWN:
            skipped = *entry.meaning.skipped, question.about
            return replace(entry.meaning, question=None, skipped=skipped)
        if question.about:
            self._naming = {(CALLED, (question.about,)): mended}
            return replace(entry.meaning, question=None)
        context.task = replace(context.task, request=mended)
        # "The mug on the table" goes on meaning the one that was there when the work began.
        goes_on = entry.stages and mended != answer
        unread = replace(entry.meaning, chosen=(), reading=None, question=None)
        return unread if goes_on else Meaning()

    def open(self, meaning: Meaning) -> None:
        """Take on what is known of the goal, and refuse at once what needs no looking round."""
        context, task = self._context, self._context.task
        if task.goal and task.request.strip():
            message = "give a request or a structured goal, not both"
            raise TaskError(ErrorCode.AMBIGUOUS_REQUEST, message)
        if not task.goal:
            check_length(task.request, "request")
        clauses = meaning.reading.clauses if meaning.reading else task.goal
        context.goal = Goal(clauses, context.site, meaning)

    def understand(self) -> Steps[None]:
        """Read the request, unless that was done before a crash."""
        context = self._context
        if self._naming:
            context.remember(self._naming)
            yield  # The next step's belief has the name.
        if context.task.goal:
            return
        self._profile = self._load()
        if context.goal.reading:
            return
        self._lesson = yield from self._adopt_reading()

    def learn(self) -> None:
        """Keep what the request teaches, once it has proved possible."""
        lesson, task = self._lesson, self._context.task
        if (lesson.facts or lesson.corrections) and not task.plan_only:
            self._profile = _learn(self._profiles, task.user, lesson)

    def follow_profile(self) -> Steps[bool]:
        """Read the request again if it rests on a profile that has changed. True if so."""
        reading = self._context.goal.reading
        if not (reading and reading.personal) or (profile := self._load()) == self._profile:
            return False
        self._profile = profile
        yield from self._adopt_reading()
        return True

    def _load(self) -> Profile:
        with _reported():
            return self._profiles.load(self._context.task.user)

    def _adopt_reading(self) -> Steps[Reading]:
        context = self._context
        pending = self._read(context.task.request, context.situation, self._profile)
        while not pending.done():
            yield
        reading = pending.result()
        meaning = replace(context.goal.meaning, chosen=(), reading=reading)
        context.goal = Goal(reading.clauses, context.site, meaning)
        for reason in reading.reasons:
            context.emit(Kind.CHOICE, reason)
        return reading

    def ending(self, error: TaskError) -> TaskError:
        """How a task ends on an error: with a question, if its request could be mended."""
        context, reading = self._context, self._context.goal.reading
        if isinstance(error, Unclear) and reading:
            question = question_about(error, context.task.request, reading, context.situation)
            error = NeedsAnswer(question)
        context.question = error.question if isinstance(error, NeedsAnswer) else None
        if context.question:
            context.emit(Kind.QUESTION, error.message)
        return error


def tell(reader: Reader, profiles: Profiles, user: str, text: str, situation: Situation) -> str:
    """Take what is said outside a task as meant to last."""
    reading = reader.read(text, situation, Profile(), is_lasting=True)
    if not (reading.facts or reading.corrections):
        raise TaskError(ErrorCode.UNREADABLE_REQUEST, "that is neither a fact nor a correction")
    _learn(profiles, user, reading)
    rules = (f"{thing} goes to the {place}" for thing, place in reading.corrections)
    return "; ".join((*reading.facts, *rules))


def _learn(profiles: Profiles, user: str, reading: Reading) -> Profile:
    with _reported():
        return profiles.change(user, lambda old: old.told(reading.facts, reading.corrections))


@contextlib.contextmanager
def _reported(code: ErrorCode = ErrorCode.BAD_PROFILE) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise TaskError(code, str(error)) from None
