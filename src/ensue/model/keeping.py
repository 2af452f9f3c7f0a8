"""Writing the user's own files so that nothing is ever lost or half written."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from ensue.model.files import InputError


def data_folder(what: str) -> Path:
    """Under the user's data, unless a variable such as ``ENSUE_PROFILES`` names another."""
    usual = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "ensue", what)
    return Path(os.environ.get(f"ENSUE_{what.upper()}") or usual).expanduser()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}") from None


def replace(path: Path, content: bytes, mode: int = 0o666) -> None:
    """The old content stays whole until the new is."""
    draft = path.with_suffix(".new")
    draft.touch(mode)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
