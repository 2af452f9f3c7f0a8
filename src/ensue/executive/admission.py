"""Why a task is refused before anything is planned."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ensue.executive.context import Context
from ensue.executive.journal import Entry, Journal
from ensue.language.lexicon import check_length
from ensue.language.reader import Reader
from ensue.state.dialogue import NeedsAnswer
from ensue.state.task import ErrorCode, Task, TaskError
from ensue.tools.runner import SLOWEST


def check_fields(task: Task) -> None:
    if task.speed and not SLOWEST <= task.speed <= 1:
        message = f"speed must be from {SLOWEST} to 1, not {task.speed:g}"
        raise TaskError(ErrorCode.BAD_GOAL, message)
    if task.task_id and (task.request.strip() or task.goal or task.plan_only):
        raise TaskError(ErrorCode.BAD_GOAL, "a task_id goes with no request and no plan_only")
    if task.discard and not task.task_id:
        raise TaskError(ErrorCode.BAD_GOAL, "give the task_id of the task to discard")


def earlier(task: Task, journal: Journal) -> Entry | None:
    """The task that is to go on, be answered or be discarded, if one is named."""
    entry = journal.entry(task.task_id) if task.task_id else None
    if task.task_id and not entry:
        raise TaskError(ErrorCode.BAD_GOAL, f"there is no task {task.task_id[:100]!r}")
    if task.answer:
        if not (entry and entry.result and entry.meaning.question):
            message = "an answer goes with the task_id of a task that ended with NEEDS_ANSWER"
            raise TaskError(ErrorCode.BAD_GOAL, message)
        check_length(task.answer, "answer")
    return entry


def check_taught(context: Context, reader: Reader) -> None:
    """Refuse a taught task whose file is at fault, or a goal for one that the site is unfit for."""
    if repertoire := context.repertoire:
        causes = repertoire.faults | (repertoire.lacks if context.task.goal else {})
        if cause := _cause(context, reader, causes):
            raise TaskError(ErrorCode.NOT_READY, cause)


@contextlib.contextmanager
def naming_lacks(context: Context, reader: Reader) -> Iterator[None]:
    """Adds to a question what the site lacks for a taught task that the request names.

    Words that make sense without that task keep their sense, as "stash the spam in the box" does.
    """
    try:
        yield
    except NeedsAnswer as asked:
        if context.repertoire and (cause := _cause(context, reader, context.repertoire.lacks)):
            raise NeedsAnswer(replace(asked.question, text=f"{cause} {asked.message}")) from None
        raise


def _cause(context: Context, reader: Reader, causes: dict[str, str]) -> str | None:
    """That of the first task to be named. Those in use may have a name that fits better."""
    if not (causes and context.repertoire):
        return None
    tasks = {**context.site.domain.tasks, **{n: context.repertoire.readable.get(n) for n in causes}}
    return next((causes[n] for n in reader.named(context.task, tasks) if n in causes), None)
