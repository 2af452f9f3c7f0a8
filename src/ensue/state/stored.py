"""The core's dataclasses as JSON, and small files that outlive a node."""

import contextlib
import logging
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

FORMAT = 1


def dumps(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist()).decode()


def loads(text: str | bytes, kind: Any) -> Any:
    return msgspec.json.decode(text, type=kind, dec_hook=lambda _, rows: np.array(rows, float))


@dataclass(frozen=True)
class _File:
    format: int
    content: msgspec.Raw


class Memo[T]:
    """What a node needs to carry on after a crash. A node works without, so errors are logged."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self._path, self._kind = path, kind
        self._log, self._failing = logging.getLogger(__name__), False

    def read(self) -> T | None:
        try:
            file = loads(self._path.read_bytes(), _File)
            if file.format == FORMAT:
                return loads(file.content, self._kind)
            self.set_aside(f"it has format {file.format}, and this release {FORMAT}")
        except FileNotFoundError:
            pass
        except (OSError, msgspec.DecodeError) as error:
            self.set_aside(str(error))
        return None

    def set_aside(self, reason: str) -> None:
        """Keep a file that is of no use under another name, so that it is not written over."""
        aside = self._path.with_suffix(f".{time.time_ns()}.json")
        self._log.error("%s is set aside as %s: %s", self._path, aside.name, reason)
        with contextlib.suppress(OSError):
            self._path.rename(aside)

    def write(self, value: T) -> None:
        """The old content stays whole until the new is."""
        draft = self._path.with_suffix(".new")
        try:
            with draft.open("w") as file:
                print(dumps({"format": FORMAT, "content": value}), file=file, flush=True)
                os.fsync(file.fileno())
            draft.replace(self._path)
            self._failing = False
        except OSError as error:
            if not self._failing:
                self._log.error("%s cannot be written: %s", self._path, error.strerror)
            self._failing = True
