"""``ensue tool``: one tool on a live robot, with no plan round it."""

import argparse
import contextlib

from ensue.cli.common import Outcome, held_signals, say
from ensue.model.files import InputError, fold
from ensue.ros.tool_client import run_tool
from ensue.ros.visitor import Visitor
from ensue.state.calls import Fault, ToolCall
from ensue.state.variables import Value


def _value(text: str) -> Value:
    try:
        return float(text)
    except ValueError:
        return {"true": True, "false": False}.get(fold(text), text)


def _call(name: str, words: list[str]) -> ToolCall:
    if odd := [word for word in (name, *words) if not word.isprintable()]:
        raise InputError(f"{odd[0]!r}: expected plain text")
    call = ToolCall(fold(name), tuple(word for word in words if "=" not in word))
    for word in (word for word in words if "=" in word):
        key, _, text = (part.strip() for part in word.partition("="))
        if not (key.isidentifier() and text):
            raise InputError(f"{word}: expected NAME=VALUE, such as speed=0.2")
        call = call.having(**{fold(key): _value(text)})
    return call


def main(options: argparse.Namespace) -> Outcome:
    call = _call(options.name, options.args)
    visitor = Visitor("ensue_tool", options.namespace)
    with held_signals() as signals, contextlib.closing(visitor):
        outcome = run_tool(visitor, call, say, lambda: signals)
        if outcome.code is Fault.BAD_CALL:
            raise InputError(f"{outcome.code}: {outcome.message}")
        if outcome.ok:
            say(f"{call}: done", "bold green")
        else:
            say(f"{call}: {outcome.code}: {outcome.message}", "bold red")
    report = {"tool": call.name, "args": call.args, "ok": outcome.ok}
    return outcome.ok, report | {"code": outcome.code, "message": outcome.message}
