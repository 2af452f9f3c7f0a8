"""What actions did, as files and as the arrays that a model is trained on.

A file holds states and candidates, and so outlasts a change of the features drawn from them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ensue.model import keeping
from ensue.model.files import InputError, accessing
from ensue.state.stored import dumps, loads
from ensue.world_model.schema import Change, Schema

FORMAT = 1
MAX_BYTES = 100_000_000
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Experience[S, C]:
    """Candidates that were each tried from one state. A real robot tries only one."""

    state: S
    candidates: tuple[C, ...]
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class _File:
    format: int
    action: str
    experience: msgspec.Raw


def path_of(folder: Path, schema: Schema[Any, Any], episode: str) -> Path:
    return folder / f"{schema.action}-{episode}.json"


def make_folder(folder: Path) -> None:
    with accessing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with accessing(path):
        keeping.replace(path, content)


def write_file(path: Path, schema: Schema[Any, Any], items: Sequence[Any]) -> None:
    content = {"format": FORMAT, "action": schema.action, "experience": items}
    write_whole(path, dumps(content).encode())


def read_file[T](path: Path, schema: Schema[Any, Any], item: type[T]) -> list[T]:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise ValueError(f"expected a file of at most {MAX_BYTES // 10**6} MB")
        file = loads(path.read_bytes(), _File)
        if (file.format, file.action) != (FORMAT, schema.action):
            found = f"format {file.format} for {file.action!r}"
            raise ValueError(f"it has {found}, and not format {FORMAT} for {schema.action!r}")
        return loads(file.experience, list.__class_getitem__(item))
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: {error}") from None


def write[S, C](
    folder: Path, schema: Schema[S, C], episode: str, experience: Sequence[Experience[S, C]]
) -> None:
    write_file(path_of(folder, schema, episode), schema, experience)


def read[S, C](path: Path, schema: Schema[S, C]) -> list[Experience[S, C]]:
    kind: Any = Experience
    return read_file(path, schema, kind[schema.state, schema.candidate])


@dataclass(frozen=True, eq=False)
class Table:
    """A row for each candidate, in natural units. What was not observed is NaN."""

    own: Floats
    others: Floats
    """Rows x objects x features, padded to the most objects of any row and to at least one."""
    present: Floats
    success: Floats
    own_changes: Floats
    other_changes: Floats
    choice: NDArray[np.int64]
    """The same for rows that start from one state."""
    episode: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, rows: Any) -> "Table":
        return Table(*(getattr(self, each.name)[rows] for each in fields(self)))


def _rows[S, C](schema: Schema[S, C], tried: Experience[S, C], most: int) -> list[Floats]:
    own, others = schema.encode(tried.state, tried.candidates)
    rows, count = len(tried.candidates), next((each.shape[1] for each in others.values()), 0)
    padded = np.zeros((rows, most, len(schema.others)))
    for index, feature in enumerate(schema.others):
        padded[:, :count, index] = others[feature.name]
    mine = np.full((rows, len(schema.own_effects)), np.nan)
    theirs = np.full((rows, most, len(schema.other_effects)), np.nan)
    for row, change in zip(range(rows), tried.changes, strict=True):
        mine[row] = [change.own.get(each.name, np.nan) for each in schema.own_effects]
        for index, effect in enumerate(schema.other_effects):
            theirs[row, :count, index] = np.array(change.others.get(effect.name), float)
    features = np.column_stack([own[each.name] for each in schema.own])
    success = np.array([each.success for each in tried.changes])
    if not (np.isfinite(features).all() and np.isfinite(padded).all()):
        raise ValueError("a feature is not finite")
    if not np.isin(success, (0, 1)).all():
        raise ValueError("success must be 0 or 1")
    present = np.tile(np.arange(most) < count, (rows, 1))
    return [each.astype(np.float32) for each in (features, padded, present, success, mine, theirs)]


def tabulate[S, C](schema: Schema[S, C], episodes: Iterable[Sequence[Experience[S, C]]]) -> Table:
    numbered = [(n, each) for n, episode in enumerate(episodes) for each in episode if each.changes]
    if not numbered:
        raise InputError(f"there is no experience of {schema.action}")
    try:
        counts = (len(each) for _, tried in numbered for each in tried.changes[0].others.values())
        most = max([1, *counts])
        parts = [_rows(schema, tried, most) for _, tried in numbered]
    except (ValueError, IndexError, TypeError) as error:
        raise InputError(f"the experience of {schema.action} is damaged: {error}") from None
    sizes = [len(tried.changes) for _, tried in numbered]
    columns: list[Any] = [np.concatenate(each) for each in zip(*parts, strict=True)]
    columns += [np.repeat(each, sizes) for each in (range(len(sizes)), [n for n, _ in numbered])]
    return Table(*columns)


def files_in(folders: Iterable[Path], schema: Schema[Any, Any]) -> list[Path]:
    return [path for each in folders for path in sorted(each.glob(f"{schema.action}-*.json"))]


def load(folders: Iterable[Path], schema: Schema[Any, Any]) -> Table:
    return tabulate(schema, (read(path, schema) for path in files_in(folders, schema)))
