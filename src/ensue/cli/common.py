"""What the commands share: checks made before anything starts, and the console."""

import argparse
import re
import tempfile
import time
from pathlib import Path
from typing import Any

from PIL import Image
from rich.console import Console

from ensue.model.files import InputError, unknown
from ensue.perception.segmenters import SEGMENTERS

Report = dict[str, Any]
Outcome = tuple[bool, Report]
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


def save_picture(picture: Image.Image, path: Path) -> Path:
    try:
        picture.save(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return path


def run_folder(options: argparse.Namespace, name: str) -> Path:
    prefix = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-"
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        return options.output / Path(tempfile.mkdtemp(prefix=prefix, dir=options.output)).name
    except OSError as error:
        raise InputError(f"--output: {options.output}: {error.strerror}") from None
