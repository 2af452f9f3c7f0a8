"""How near the policy comes to demonstrations on a real arm that it was not trained on.

A file has one task, as an array of demonstrations, samples, and x, y, z in centimetres first.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ensue.bench.statistics import Figure, mean
from ensue.bench.teach.course import TAKES
from ensue.learning.paths import bends_of, evenly
from ensue.model.files import InputError
from ensue.state.geometry import Array
from ensue.tools.policies import STEP, ClonedPolicy, Course

_POINTS = 100
_MOST_SAMPLES, _MOST_FILES = 1_000_000, 20
_FURTHEST = 500.0
_ROOM = 0.015


def load(path: Path) -> list[Array]:
    """The paths of each task, in metres, from one file or from those in a folder."""
    found = sorted(path.glob("*.npy")) if path.is_dir() else [path]
    if not 0 < len(found) <= _MOST_FILES:
        raise InputError(f"{path}: it must have 1 to {_MOST_FILES} .npy files")
    return list(map(_read, found))


def _read(path: Path) -> Array:
    try:
        stored = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path}: not an array in NumPy's format: {error}") from None
    shape = stored.shape
    if stored.dtype.kind not in "fiu" or len(shape) != 3 or np.less(shape, (TAKES + 1, 2, 3)).any():
        wanted = f"at least {TAKES + 1} demonstrations, of 2 samples, of 3 numbers"
        raise InputError(f"{path}: it has {stored.dtype} {list(shape)}, and needs {wanted}")
    if shape[0] * shape[1] > _MOST_SAMPLES:
        raise InputError(f"{path}: it has more than {_MOST_SAMPLES} samples")
    places = np.array(stored[..., :3], float)
    if not (np.abs(places) <= _FURTHEST).all():
        raise InputError(f"{path}: a position is no number, or over {_FURTHEST:g} cm out")
    if np.linalg.norm(places[:, -1] - places[:, 0], axis=1).min() < 100 * STEP:
        raise InputError(f"{path}: a demonstration ends within 1 cm of its start")
    return places / 100


def _predictions(shown: Sequence[Array], held_out: Sequence[Array]) -> dict[str, list[Array]]:
    """Each method is told where a demonstration starts and ends, as a tool is."""
    from ensue.learning.cloning import clone

    policy = ClonedPolicy(clone(shown, np.zeros(3, bool)))
    room = _ROOM + max(float(np.abs(bends_of(path, _POINTS)).max()) for path in shown)
    ways: dict[str, list[Array]] = {"policy": [], "line": [], "nearest": []}
    for start, end in (path[[0, -1]] for path in held_out):
        steps = math.ceil(4 * math.dist(start, end) / STEP)
        ways["policy"].append(
            np.array([start, *Course(start, end, room).ahead(policy, start, steps)])
        )
        ways["line"].append(np.array([start, end]))
        nearest = min(shown, key=lambda path: math.dist(path[-1] - path[0], end - start))
        bent = np.linspace(start - nearest[0], end - nearest[-1], _POINTS)
        ways["nearest"].append(evenly(nearest, _POINTS) + bent)
    return ways


def figures(tasks: Sequence[Array]) -> dict[str, Figure]:
    """The mean distance between points that are equally far along the two paths."""
    errors: dict[str, list[float]] = {}
    for paths in tasks:
        shown, held_out = list(paths[:TAKES]), list(paths[TAKES:])
        for method, ways in _predictions(shown, held_out).items():
            for way, true in zip(ways, held_out, strict=True):
                apart = np.linalg.norm(evenly(way, _POINTS) - evenly(true, _POINTS), axis=1)
                errors.setdefault(f"real_{method}_error_cm", []).append(100 * float(apart.mean()))
                if method == "policy":
                    errors.setdefault("real_policy_end_cm", []).append(100 * float(apart[-1]))
    return {name: mean(each) for name, each in errors.items()}
