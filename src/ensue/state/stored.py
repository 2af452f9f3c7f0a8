"""The core's dataclasses as JSON, and small files that outlive a node."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

T = TypeVar("T")
FORMAT = 1


def dumps(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist()).decode()


def loads(text: str | bytes, kind: Any) -> Any:
    return msgspec.json.decode(text, type=kind, dec_hook=lambda _, rows: np.array(rows, float))


@dataclass(frozen=True)
class _File:
    format: int
    content: msgspec.Raw


class Memo(Generic[T]):
    """What a node needs to carry on after a crash. A node works without, so errors are logged."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self._path, self._kind = path, kind
        self._log, self._failing = logging.getLogger(__name__), False

    def read(self) -> T | None:
        try:
            file = loads(self._path.read_bytes(), _File)
            if file.format == FORMAT:
                return loads(file.content, self._kind)
            self._log.error("%s has format %s, not %s", self._path, file.format, FORMAT)
        except FileNotFoundError:
            pass
        except (OSError, msgspec.DecodeError) as error:
            self._log.error("%s cannot be read: %s", self._path, error)
        return None

    def write(self, value: T) -> None:
        """The old content stays whole until the new is."""
        draft = self._path.with_suffix(".new")
        try:
            draft.write_text(dumps({"format": FORMAT, "content": value}))
            draft.replace(self._path)
            self._failing = False
        except OSError as error:
            if not self._failing:
                self._log.error("%s cannot be written: %s", self._path, error.strerror)
            self._failing = True
