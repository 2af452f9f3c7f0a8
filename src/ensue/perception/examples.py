"""The example views of each kind: a file of their descriptions, with no picture in it."""

import base64
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import yaml
from numpy.typing import NDArray
from pydantic import Base64Bytes, Field

from ensue.model import files, keeping
from ensue.model.enrolled import file_of, user_folder
from ensue.model.files import Entry, Format, InputError, Size, fold
from ensue.model.pretrained import PICTURES
from ensue.perception.appearance import PALETTE, Cutout, embed
from ensue.state.belief import UNKNOWN
from ensue.state.geometry import Array

BUILT_IN = files.DATA / "examples"
MAX_VIEWS = 400
_UNIT = 127


class _View(Entry):
    features: Annotated[Base64Bytes, Field(min_length=1)]
    palette: Annotated[Base64Bytes, Field(min_length=PALETTE, max_length=PALETTE)]
    """Both as signed bytes."""
    size: Size | None = None


class _File(Entry):
    format: Format = "1"
    model: str
    source: str = ""
    """A checksum of the parts from which a simulator made the views."""
    views: tuple[_View, ...] = Field(min_length=1, max_length=MAX_VIEWS)


@dataclass(frozen=True, eq=False)
class Examples:
    """One row for each view."""

    features: NDArray[np.float32]
    palettes: Array
    sizes: Array
    """NaN for a view from a picture with no depth."""


def _model() -> str:
    """A folder is taken to hold the model that it is named after."""
    return Path(os.environ.get(PICTURES.variable) or PICTURES.name).name


def _read(path: Path) -> _File:
    return files.validate(_File, files.read(path), path)


def _views(path: Path) -> tuple[_View, ...]:
    if not path.exists():
        return ()
    file = _read(path)
    if file.model != _model():
        raise InputError(
            f"{path}: enrolled with the model {file.model}, not {_model()}: enroll it anew"
        )
    return file.views


def source_of(kind: str, folder: Path) -> str | None:
    path = file_of(kind, folder)
    return _read(path).source if path.exists() else None


def _text(values: NDArray[np.floating]) -> str:
    return base64.b64encode(np.rint(values.clip(-1, 1) * _UNIT).astype(np.int8).tobytes()).decode()


def _numbers(rows: Iterable[bytes]) -> NDArray[np.float32]:
    return np.array([np.frombuffer(row, np.int8) for row in rows], np.float32) / np.float32(_UNIT)


def enroll(
    kind: str,
    cutouts: Sequence[Cutout],
    folder: Path | None = None,
    replace: bool = False,
    source: str = "",
) -> Path:
    """Add views to a kind's file, which stays whole if anything fails or another adds at once."""
    path = file_of(kind, folder or user_folder())
    if fold(kind) in ("", UNKNOWN):
        raise InputError(f"{kind!r} cannot be the name of a kind")
    if not cutouts:
        raise InputError(f"there is no view of {kind} to enroll")
    added = [
        {
            "size": cutout.size and [round(float(side), 4) for side in cutout.size],
            "palette": _text(cutout.palette),
            "features": _text(features / np.abs(features).max()),
        }
        for cutout, features in zip(cutouts, embed(cutouts), strict=True)
    ]
    with keeping.locked(path.parent):
        views = [each.model_dump(mode="json") for each in (() if replace else _views(path))]
        if len(views) + len(added) > MAX_VIEWS:
            raise InputError(f"{path}: a kind may have {MAX_VIEWS} views, and it has {len(views)}")
        content = {"format": 1, "model": _model(), "source": source, "views": views + added}
        text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None)
        keeping.replace(path, text.encode())
    return path


def enrolled(kinds: Iterable[str]) -> dict[str, Examples]:
    """Of those kinds that have views: the user's, and the built-in ones if the model is theirs."""
    folders = [user_folder(), *([BUILT_IN] if _model() == Path(PICTURES.name).name else [])]
    found = {}
    for kind in kinds:
        views = [view for folder in folders for view in _views(file_of(kind, folder))]
        if len({len(each.features) for each in views}) > 1:
            raise InputError(
                f"{file_of(kind, folders[0])}: its views differ in length: enroll it anew"
            )
        if views:
            features = _numbers(each.features for each in views)
            found[kind] = Examples(
                features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-9),
                _numbers(each.palette for each in views).astype(float),
                np.array([each.size or (np.nan,) * 3 for each in views]),
            )
    return found
