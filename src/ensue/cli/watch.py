"""``ensue watch``: a live graph in the terminal. It only listens."""

import argparse
import contextlib
import time
from collections.abc import Callable

import msgspec
from rich.live import Live

from ensue.cli import dashboard
from ensue.cli.common import Outcome, Report, console, say
from ensue.cli.narration import narrate
from ensue.model.files import InputError
from ensue.model.robot import load_robot
from ensue.ros import diagnostics
from ensue.ros.actions import not_up
from ensue.ros.onlooker import Onlooker
from ensue.ros.visitor import Visitor

_REFRESH = 0.25
_GATHERING = 2 * diagnostics.PERIOD
"""Seconds in which every node that is up has told of its health."""


def _report(onlooker: Onlooker) -> Report:
    stage, belief = onlooker.stage, onlooker.belief
    nodes = {
        name: {"level": health.level.name, "message": health.message, **health.values}
        for name, health in onlooker.nodes.items()
    }
    state = belief.variables if belief else ()
    seen = {"stage": stage, "tree": onlooker.tree, "state": state, "events": list(onlooker.events)}
    return msgspec.to_builtins(seen) | {"success": True, "nodes": nodes}


def _follow(visitor: Visitor, show: Callable[[], None]) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            show()
            visitor.spin(_REFRESH)


def main(options: argparse.Namespace) -> Outcome:
    once = options.once or options.json
    if bool(options.bag) != bool(options.robot):
        raise InputError("--bag and --robot go together: the robot file names the topics to record")
    if options.bag and once:
        raise InputError("--bag records until Ctrl-C, so it goes with neither --once nor --json")
    robot = load_robot(options.robot) if options.robot else None
    with contextlib.ExitStack() as stack:
        visitor = stack.enter_context(contextlib.closing(Visitor("ensue_watch", options.namespace)))
        is_stream = not (once or console.is_terminal)
        onlooker = Onlooker(visitor.node, narrate if is_stream else lambda _: None)
        if not visitor.wait(lambda: onlooker.tree is not None, options.wait):
            say(message := not_up(visitor.node.resolve_topic_name("planner")), "bold red")
            return False, {"success": False, "message": message}
        if robot:
            from ensue.ros.run_bag import recording

            if visitor.node.count_publishers("/clock"):
                visitor.follow_clock()
            stack.callback(say, f"Bag: {options.bag}")
            stack.enter_context(recording(visitor.node, robot, options.bag))
        if once or is_stream:
            end = time.monotonic() + _GATHERING
            visitor.wait(
                lambda: time.monotonic() > end and "planner" in onlooker.nodes, options.wait
            )
            console.print(dashboard.page(onlooker))
        if is_stream:
            _follow(visitor, lambda: None)
        elif not once:
            with Live(console=console, screen=True, auto_refresh=False) as live:
                _follow(visitor, lambda: live.update(dashboard.screen(onlooker), refresh=True))
        return True, _report(onlooker)
