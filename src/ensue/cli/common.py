"""What the commands share: checks made before anything starts, and the console."""

import argparse
import re
from typing import Any

from rich.console import Console

from ensue.model.files import InputError, unknown
from ensue.perception.segmenters import SEGMENTERS

Outcome = tuple[bool, dict[str, Any]]
"""Whether a command succeeded, and what it prints under ``--json``."""

console = Console(markup=False, emoji=False, highlight=False)


def say(text: str, style: str | None = None) -> None:
    """Print a line. Requests and names are only ever text: control characters are dropped."""
    console.print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text), style=style, soft_wrap=True)


def check_simulation(options: argparse.Namespace) -> None:
    if options.segmenter not in SEGMENTERS:
        raise InputError(f"--segmenter: {unknown('segmenter', options.segmenter, SEGMENTERS)}")
    if options.without and options.sim != "mujoco":
        raise InputError("--without: ablations run in MuJoCo only")
