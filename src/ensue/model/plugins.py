"""Tools, verifiers and segmenters from other packages, which name them in entry points."""

import functools
from collections.abc import Collection
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from ensue.model.files import InputError, fold

Role = Literal["tools", "verifiers", "segmenters"]
"""The entry points' group is ``ensue.`` and this."""


@functools.cache
def _points(role: Role) -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=f"ensue.{role}"))


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def installed(role: Role, built_in: Collection[str] = ()) -> list[str]:
    """Their names, with nothing imported. None can take a built-in one's place."""
    return [name for point in _points(role) if (name := fold(point.name)) not in built_in]


def load(role: Role, name: str) -> Any:
    what = f"{name!r} in ensue.{role}"
    if name not in installed(role):
        raise InputError(f"no package that is installed has {what}")
    first, *others = (point for point in _points(role) if fold(point.name) == name)
    if others:
        raise InputError(f"{what} comes from both {_package(first)} and {_package(others[0])}")
    try:
        return first.load()
    except Exception as error:
        raise InputError(f"{what}, from {_package(first)}, cannot be loaded: {error!r}") from None
