"""``ensue send``: one task on a live robot, narrated as it happens."""

import argparse
import contextlib

import msgspec

from ensue.bench.trial import converse
from ensue.cli.common import Outcome, answerer, held_signals, say
from ensue.cli.narration import conclude, narrate
from ensue.model.files import InputError
from ensue.ros.tasks import Tasks
from ensue.ros.visitor import Visitor
from ensue.state.events import Event, Kind
from ensue.state.task import ErrorCode, Result, Task

_BAD_INPUT = (ErrorCode.BAD_GOAL, ErrorCode.UNREADABLE_REQUEST)
_GLANCE = 0.02


def _task(options: argparse.Namespace) -> Task:
    if bool(options.request.strip()) == bool(options.task):
        raise InputError("give either a request, or --task with the id of an earlier one")
    if options.discard and not options.task:
        raise InputError("--discard: give the task's id with --task")
    for text in (options.request, options.user, options.task, *options.answer):
        if text != text.encode(errors="replace").decode():
            raise InputError(f"{text[:100]!a}: expected text in UTF-8")
    answer = options.answer.pop(0) if options.task and options.answer else ""
    settings = ("user", "deadline", "speed", "plan_only", "confirm", "discard")
    given = {name: getattr(options, name) for name in settings}
    return Task(options.request, task_id=options.task, answer=answer, **given)


def _advise(result: Result) -> None:
    again = f"ensue send --task {result.task_id}"
    if result.error_code is ErrorCode.NEEDS_ANSWER:
        say(f"To answer: {again} --answer TEXT")
    elif result.error_code is ErrorCode.UNFINISHED_TASK:
        say(f"To go on with it: {again}. To give it up, add --discard.")


def main(options: argparse.Namespace) -> Outcome:
    first, events = _task(options), []

    def hear(event: Event) -> None:
        events.append(event)
        narrate(event)
        if event.kind is Kind.PAUSED:
            say("`ensue resume` lets it go on, and Ctrl-C cancels the task.", "dim")

    def run(task: Task) -> Result:
        with held_signals() as signals:
            handle = tasks.send(task, hear)
            while not handle.result:
                if signals:
                    handle.cancel()
                visitor.spin(_GLANCE)
            if signals:
                conclude(handle.result, moved=False)
        return handle.result

    with contextlib.closing(Visitor("ensue_send", options.namespace)) as visitor:
        tasks = Tasks(visitor.node, patience=options.wait)
        result = converse(first, run, answerer(options))
    if result.error_code in _BAD_INPUT:
        raise InputError(result.message)
    conclude(result, moved=any(event.stage for event in events))
    _advise(result)
    discarded = options.discard and result.error_code is ErrorCode.CANCELLED
    report = msgspec.to_builtins(result) | {"error_code": result.error_code.name}
    return discarded or not result.error_code, report | {"events": msgspec.to_builtins(events)}
