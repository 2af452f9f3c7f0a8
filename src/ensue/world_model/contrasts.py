"""Experiments on one cause: an action is played twice, and nothing else differs between the two.

They show an edge directly, and even where its effect is too erratic for any network to predict.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ensue.model.files import InputError, unknown
from ensue.world_model import experience
from ensue.world_model.schema import Change, Edge, Schema

OFTEN = 0.05
"""There is an edge where this share of a cause's contrasts differ by an effect's tolerance."""
ENOUGH = 40
"""Fewer contrasts of a cause decide nothing."""


@dataclass(frozen=True)
class Contrast:
    cause: str
    usual: Change
    changed: Change

    def __post_init__(self) -> None:
        usual, changed = (
            {k: len(v) for k, v in each.others.items()} for each in (self.usual, self.changed)
        )
        if usual != changed:
            raise ValueError("the two sides of a contrast have different objects")

    def differs(self, effect: str, tolerance: float) -> bool:
        first, second = (
            np.array({**each.own, **each.others}.get(effect), float)
            for each in (self.usual, self.changed)
        )
        return bool((np.abs(first - second) > tolerance).any())


def edges(
    schema: Schema[Any, Any], contrasts: Iterable[Contrast], enough: int = ENOUGH
) -> dict[Edge, bool]:
    """Whether each edge is there, for the causes that have been changed often enough to tell."""
    of = defaultdict(list)
    for each in contrasts:
        of[each.cause].append(each)
    return {
        (cause, effect.name): sum(each.differs(effect.name, effect.tolerance) for each in tried)
        >= OFTEN * len(tried)
        for cause, tried in of.items()
        if len(tried) >= enough
        for effect in schema.effects
    }


def path_of(folder: Path, schema: Schema[Any, Any], episode: str) -> Path:
    return folder / f"{schema.action}.contrasts-{episode}.json"


def write(folder: Path, schema: Schema[Any, Any], episode: str, found: Sequence[Contrast]) -> None:
    experience.write_file(path_of(folder, schema, episode), schema, found)


def load(folder: Path, schema: Schema[Any, Any]) -> list[Contrast]:
    found = []
    for path in sorted(folder.glob(path_of(Path(), schema, "*").name)):
        for each in experience.read_file(path, schema, Contrast):
            if each.cause not in schema.causes:
                raise InputError(f"{path}: {unknown('cause', each.cause, schema.causes)}")
            found.append(each)
    return found
