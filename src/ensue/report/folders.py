"""The folder of a simulated run: its summary, and the quota on all such folders.

The quota deletes only files that a run's summary lists, and only while they are as the run left
them. A run that is kept, renamed, copied or still going has no summary that counts.
"""

import contextlib
import logging
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from ensue.model import keeping
from ensue.model.files import MAX_BYTES, InputError, accessing
from ensue.ros.graph import HELPERS, NODES, SIMULATOR
from ensue.sim.judge import Judgement
from ensue.state.stored import dumps, loads
from ensue.state.task import Result

FORMAT = 1
SUMMARY = "run.json"
JOURNAL = "journal.sqlite3"
QUOTA = "ENSUE_QUOTA_MB"
_USUAL_MB = 500
_MEMORY = (JOURNAL, f"{JOURNAL}-wal", f"{JOURNAL}-shm", "state.json", "spread.json", "fix.json")
_OWN = (
    *_MEMORY[:3],
    *(f"memory-*/{name}" for name in _MEMORY),
    *(f"logs/{name}.{kind}" for name in (SIMULATOR, *NODES, *HELPERS) for kind in ("log", "yaml")),
    "logs/ros/python*_*_*.log",
    "truth.json",
)
"""What a run writes unasked. An animation or a page has been asked for, and so stays."""


@dataclass(frozen=True)
class Summary:
    """What the robot's journal cannot hold: how the run was set up, and the judge's verdict."""

    request: str
    configuration: dict[str, str]
    kept: bool = False
    result: Result | None = None
    """None if the run was interrupted."""
    truth: Judgement | None = None
    names: dict[str, str] = field(default_factory=dict)
    folder: str = ""
    files: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The size and the time of change of each that the quota may delete."""
    format: int = FORMAT


def quota() -> int:
    """In bytes."""
    given = os.environ.get(QUOTA, "").strip() or str(_USUAL_MB)
    if not (given.isdecimal() and len(given) < 12):
        raise InputError(f"{QUOTA}: expected a whole number of megabytes, not {given[:40]!r}")
    return int(given) * 10**6


def _fingerprint(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_size, status.st_mtime_ns


def _name(folder: Path) -> str:
    return os.fsencode(folder.name).decode(errors="replace")


def write_summary(folder: Path, summary: Summary) -> None:
    with accessing(folder / SUMMARY):
        keeping.replace(folder / SUMMARY, dumps(summary).encode())


def seal(folder: Path, summary: Summary) -> None:
    """Mark a run as over, and list what it has written. One that never began leaves nothing."""
    if not summary.result and not any(folder.iterdir()):
        folder.rmdir()
        return
    found = (path for pattern in _OWN for path in folder.glob(pattern))
    files = {str(path.relative_to(folder)): _fingerprint(path) for path in found}
    try:
        write_summary(folder, replace(summary, folder=_name(folder), files=files))
    except InputError as error:  # A full disk must not hide how the run has gone.
        logging.getLogger(__name__).error("%s", error)


def read_summary(folder: Path) -> Summary | None:
    path = folder / SUMMARY
    if not path.is_file():
        return None
    try:
        if path.stat().st_size > 10 * MAX_BYTES:
            raise InputError(f"{path}: larger than {10 * MAX_BYTES} bytes")
        text = path.read_text("utf-8-sig", "replace")
        if (found := loads(text, dict).get("format")) != FORMAT:
            raise InputError(f"{path}: it has format {found}, and this release {FORMAT}")
        return loads(text, Summary)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not the summary of a run: {error}") from None


def journal_in(folder: Path) -> Path | None:
    found = (*folder.glob(JOURNAL), *sorted(folder.glob(f"memory-*/{JOURNAL}")))
    return next(iter(found), None)


def runs_in(output: Path) -> list[Path]:
    """Those that are over, the latest first."""
    ended = []
    for path in output.glob(f"*/{SUMMARY}"):
        with contextlib.suppress(OSError):  # Another run's quota may just have taken it.
            ended.append((path.parent.name[:15], path.stat().st_mtime_ns, path.parent))
    return [folder for *_, folder in sorted(ended, reverse=True)]


def _disposable(folder: Path) -> dict[Path, int] | None:
    """The files that may go, with their sizes. None if the run is not the quota's."""
    summary = read_summary(folder)
    if not summary or summary.kept or summary.folder != _name(folder) or folder.is_symlink():
        return None
    return {
        path: summary.files[name][0]
        for pattern in _OWN
        for path in folder.glob(pattern)
        if (name := str(path.relative_to(folder))) in summary.files
        and path.resolve() == folder.resolve() / name
        and _fingerprint(path) == summary.files[name]
    }


def enforce(output: Path, most: int, spared: Path) -> list[Path]:
    """Clear the oldest runs until the rest take no more than so many bytes. Gives those."""
    used, cleared = 0, []
    for folder in sorted(runs_in(output), key=lambda each: each != spared):
        with contextlib.suppress(OSError, InputError):
            if (files := _disposable(folder)) is None:
                continue
            used += sum(files.values()) + (folder / SUMMARY).stat().st_size
            if used > most and folder != spared:
                _clear(folder, [*files, folder / SUMMARY])
                cleared.append(folder)
    return cleared


def _clear(folder: Path, files: list[Path]) -> None:
    for path in files:
        path.unlink(missing_ok=True)
    held = {each for path in files for each in path.parents if each.is_relative_to(folder)}
    for each in sorted({*held, folder / "logs" / "ros"}, reverse=True):
        with contextlib.suppress(OSError):  # Something else is in it.
            each.rmdir()
