"""Random things of the kinds of shape that stand about a home. No two seeds give the same ones."""

from collections.abc import Callable

import numpy as np

from ensue.model.kinds import Kind, Part

Draw = Callable[[float, float], float]
"""A length in metres, between two in millimetres."""
_DENSITY = (600.0, 5000.0)
_MASS = (0.03, 1.5)


def _carton(mm: Draw) -> list[Part]:
    return [Part(size=(mm(50, 110), mm(12, 45), mm(60, 180)))]


def _can(mm: Draw) -> list[Part]:
    width = mm(16, 50)
    return [Part(shape="cylinder", size=(width, width, mm(60, 180)))]


def _mug(mm: Draw) -> list[Part]:
    width, height, handle = mm(48, 66), mm(60, 100), mm(12, 26)
    grip = Part(size=(handle, 0.01, 0.6 * height), at=((width + handle) / 2, 0, height / 2))
    return [Part(shape="cylinder", size=(width, width, height)), grip]


def _stack(lower: float, height: float, upper: float, rise: float) -> list[Part]:
    return [
        Part(shape="cylinder", size=(lower, lower, height)),
        Part(shape="cylinder", size=(upper, upper, rise), at=(0, 0, height + rise / 2)),
    ]


def _bottle(mm: Draw) -> list[Part]:
    return _stack(mm(40, 72), mm(70, 130), mm(16, 28), mm(20, 70))


def _tumbler(mm: Draw) -> list[Part]:
    return _stack(mm(24, 44), mm(40, 90), mm(48, 66), mm(20, 70))


def _lamp(mm: Draw) -> list[Part]:
    foot, stem, shade = mm(35, 60), mm(50, 100), mm(45, 75)
    hood = Part(shape="cone", size=(shade, shade, 0.8 * shade), at=(0, 0, stem + 0.4 * shade))
    return [*_stack(foot, 0.008, mm(10, 20), stem - 0.008), hood]


def _sprayer(mm: Draw) -> list[Part]:
    height, neck, head = mm(60, 110), mm(15, 35), (mm(50, 85), mm(18, 28), mm(18, 28))
    nozzle = Part(size=head, at=(head[0] / 2 - 0.02, 0, height + neck + head[2] / 2))
    return [*_stack(mm(40, 62), height, mm(18, 26), neck), nozzle]


def _pan(mm: Draw) -> list[Part]:
    width, height, handle = mm(60, 85), mm(35, 70), (mm(35, 55), mm(14, 22), mm(10, 16))
    pot = Part(shape="cylinder", size=(width, width, height), at=(-handle[0] / 2, 0, height / 2))
    return [pot, Part(size=handle, at=(width / 2, 0, height - handle[2] / 2))]


def _cone(mm: Draw) -> list[Part]:
    width = mm(45, 75)
    return [Part(shape="cone", size=(width, width, mm(60, 130)))]


def _ramp(mm: Draw) -> list[Part]:
    return [Part(shape="wedge", size=(mm(60, 115), mm(25, 60), mm(35, 90)))]


def _tool(mm: Draw) -> list[Part]:
    shaft, head = (mm(55, 85), mm(14, 26), mm(14, 26)), (mm(25, 45), mm(40, 90), mm(26, 55))
    return [
        Part(size=shaft, at=(-head[0] / 2, 0, shaft[2] / 2)),
        Part(size=head, at=(shaft[0] / 2, 0, head[2] / 2)),
    ]


def _bracket(mm: Draw) -> list[Part]:
    foot, post = (mm(65, 115), mm(28, 55), mm(12, 30)), mm(18, 35)
    height = mm(60, 120)
    upright = Part(size=(post, foot[1], height), at=((foot[0] - post) / 2, 0, height / 2))
    return [Part(size=foot), upright]


def _ball(mm: Draw) -> list[Part]:
    width = mm(40, 70)
    foot = Part(shape="cylinder", size=(width / 2, width / 2, 0.01))
    return [Part(shape="sphere", size=(width, width, width), at=(0, 0, width / 2 + 0.001)), foot]


def _gate(mm: Draw) -> list[Part]:
    span, depth, height = mm(70, 110), mm(30, 50), mm(40, 90)
    legs = (
        Part(size=(0.016, depth, height), at=(side * (span - 0.016) / 2, 0, height / 2))
        for side in (-1, 1)
    )
    return [*legs, Part(size=(span, depth, 0.015), at=(0, 0, height + 0.0075))]


def _cross(mm: Draw) -> list[Part]:
    arm, width, height = mm(70, 110), mm(18, 28), mm(25, 70)
    return [Part(size=(arm, width, height)), Part(size=(width, arm, height))]


FAMILIES = {
    "carton": _carton,
    "can": _can,
    "mug": _mug,
    "bottle": _bottle,
    "tumbler": _tumbler,
    "lamp": _lamp,
    "sprayer": _sprayer,
    "pan": _pan,
    "cone": _cone,
    "ramp": _ramp,
    "tool": _tool,
    "bracket": _bracket,
    "ball": _ball,
    "gate": _gate,
    "cross": _cross,
}
NOVEL = ("ball", "gate", "cross")
"""Never in the training data."""
_AWKWARD = ("lamp", "pan", "cone", "ramp", "bracket")
USUAL = (*(name for name in FAMILIES if name not in NOVEL), *_AWKWARD)
"""Those that geometry gets wrong most often are there twice."""


def draw(family: str, rng: np.random.Generator, tall: bool) -> Kind:
    """The taller or the lower of two."""
    pair = [FAMILIES[family](lambda *span: round(rng.uniform(*span)) / 1000) for _ in range(2)]
    parts = sorted(pair, key=lambda each: max(p.centre[2] + p.size[2] / 2 for p in each))[tall]
    red, green, blue = rng.uniform(0.1, 0.9, 3).tolist()
    volume = 0.75 * sum(float(np.prod(part.size)) for part in parts)
    return Kind(
        mass=float(np.clip(volume * rng.uniform(*_DENSITY), *_MASS)),
        parts=tuple(part.model_copy(update={"colour": (red, green, blue)}) for part in parts),
    )


def resized(kind: Kind, rng: np.random.Generator) -> Kind:
    """A fifth narrower, so that it fits where the other stood, and a fifth taller or lower."""
    factors = np.array([0.8, 0.8, rng.choice((0.8, 1.2))])
    changes = (
        {"size": tuple(e.size * factors), "at": tuple(e.centre * factors)} for e in kind.parts
    )
    parts = tuple(e.model_copy(update=new) for e, new in zip(kind.parts, changes, strict=True))
    return Kind(mass=kind.mass * float(factors.prod()), parts=parts)
