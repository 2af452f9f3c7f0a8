"""What the commands share: checks made before anything starts, and the console."""

import argparse
import contextlib
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ensue.model.files import InputError, accessing, unknown
from ensue.perception.segmenters import segmenter_names

Report = dict[str, Any]
Outcome = tuple[bool, Report]
"""Whether a command succeeded, and what it prints under ``--json``."""

console = Console(markup=False, emoji=False, highlight=False)


def plain(text: str) -> str:
    """Requests and names are only ever text: control characters are dropped."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def say(text: str, style: str | None = None) -> None:
    console.print(plain(text), style=style, soft_wrap=True)


@contextlib.contextmanager
def held_signals() -> Iterator[list[int]]:
    """Ctrl-C and its like are noted, so that the robot can be stopped, and interrupt afterwards."""
    received: list[int] = []
    usual = {
        number: signal.signal(number, lambda each, _: received.append(each))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if received:
        raise KeyboardInterrupt


@contextlib.contextmanager
def progress(name: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True)) as bars:
        bar = bars.add_task(name, total=total, completed=done)
        yield lambda steps=1: bars.advance(bar, steps)


def check_segmenter(name: str) -> None:
    if name not in (known := segmenter_names()):
        raise InputError(f"--segmenter: {unknown('segmenter', name, known)}")


def check_simulation(options: argparse.Namespace) -> None:
    check_segmenter(options.segmenter)
    if options.without and options.sim != "mujoco":
        raise InputError("--without: ablations run in MuJoCo only")


def save_picture(picture: Image.Image, path: Path) -> Path:
    with accessing(path):
        picture.save(path)
    return path


def run_folder(options: argparse.Namespace, name: str) -> Path:
    prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-"
    with accessing(f"--output: {options.output}"):
        options.output.mkdir(parents=True, exist_ok=True)
        return options.output / Path(tempfile.mkdtemp(prefix=prefix, dir=options.output)).name


def answerer(options: argparse.Namespace) -> Callable[[str], str]:
    """Gives the next ``--answer``, or else asks at the terminal. Empty if there is nobody."""
    given = list(options.answer)

    def answer(_: str) -> str:
        if given or options.json or not sys.stdin.isatty():
            return given.pop(0) if given else ""
        print("Answer: ", end="", flush=True)
        return sys.stdin.readline().strip()

    return answer
