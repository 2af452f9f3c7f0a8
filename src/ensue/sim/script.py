"""The parts of a scene file that set a task to be taught: what to show, and what must result.

Lengths are in metres and angles in degrees. An object's frame is at the middle of its underside.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ensue.model.files import Entry, Name, Positive, Size, Vector

Label = Annotated[str, Field(min_length=1, max_length=200)]
"""An object's name in a scene. It is kept as written, and compared as ``fold`` does."""
ORIGIN = (0.0, 0.0, 0.0)


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("give the least value first, and then the greatest")
    return span


Span = Annotated[tuple[float, float], AfterValidator(_ascending)]
Count = Annotated[int, Field(ge=0, le=20)]


class Scatter(Entry):
    """Ranges from which a pose is drawn evenly, in its region's frame and regardless of slots."""

    frame: Label | None = None
    """An earlier object, in whose frame the ranges are instead. The way to it is kept clear."""
    point: Vector = ORIGIN
    """The point of the object that ``x`` and ``y`` place."""
    x: Span | None = None
    y: Span | None = None
    """Without both, the object also stays within the region's rectangle."""
    heading: Span = (-180.0, 180.0)
    clearance: Annotated[float, Field(ge=0)] = 0.03
    """Other objects keep so far from it, and from wherever what slides in it can go."""


class Distractors(Entry):
    """Objects that differ from seed to seed. A trial fails if one is moved."""

    at: Name
    kinds: tuple[Name, ...] = Field(min_length=1, max_length=20)
    count: Annotated[tuple[Count, Count], AfterValidator(_ascending)] = (2, 3)
    """The fewest and the most that appear."""


class Expectation(Entry):
    """How an object must end, where a region's name does not say enough."""

    near: Label | None = None
    """An object or a region. The object's own name stands for the pose in which it began."""
    at: Vector = ORIGIN
    """Where, in that frame."""
    point: Vector = ORIGIN
    """Which point of the object must be there, in its own frame."""
    within: Positive | Size = 0.025
    """A radius seen from above, with 1 cm in height; or a distance along each axis."""
    turn: Span | None = None
    """The range of its heading in that frame."""
    upright: bool = True
    slid: Positive | Span | None = None
    """How far at least it has moved along its slide, or the range."""
    lifted_by: Vector | None = None
    """It must be lifted, and only with the fingers near this point of it."""

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.near is None and self.slid is None and self.lifted_by is None:
            raise ValueError("give 'near', 'slid' or 'lifted_by'")
        return self


_NEEDS = {"grasp": ("object",), "push": ("object", "by"), "carry": ("to",), "drag": ("to",)}


class Step(Entry):
    do: Annotated[
        Literal["grasp", "carry", "drag", "push"] | None,
        BeforeValidator(lambda name: str(name).strip().lower()),
    ] = None
    """The hand comes from above. It lets go at the end of a carry and of a drag."""
    object: Label | None = None
    """What is grasped or pushed."""
    to: Label | None = None
    """The object or the region to which the held thing is carried or dragged."""
    at: Vector = ORIGIN
    """In the frame of either: where the TCP grasps or starts to push, or where ``point`` goes."""
    point: Vector | Literal["hand"] = ORIGIN
    """A point of the held thing, in its own frame; or the TCP."""
    turn: float | None = None
    """The heading in that frame of the hand, whose fingers close along y, or of the held thing.

    By default the hand is aligned with the object, and a held thing keeps its heading.
    """
    by: Vector | None = None
    """The stroke of a push."""
    any_order: tuple[tuple["Step", ...], ...] = Field(default=(), max_length=20)
    """Instead of all else: lists of steps, each played whole, in an order that varies."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if bool(self.do) == bool(self.any_order):
            raise ValueError("give either 'do' or 'any_order'")
        for key in _NEEDS.get(self.do or "", ()):
            if getattr(self, key) is None:
                raise ValueError(f"'do: {self.do}' needs the key {key!r}")
        for steps in self.any_order:
            check_script(steps)
        return self


def check_script(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    before: list[Any] = [None, *(each.do for each in steps)]
    for last, this in zip(before, [*before[1:], None], strict=True):
        if (last == "grasp") != (this in ("carry", "drag")):
            raise ValueError("each grasp goes with one carry or drag, which comes right after it")
    return steps


Script = Annotated[tuple[Step, ...], Field(max_length=50), AfterValidator(check_script)]


def played(steps: Iterable[Step], rng: np.random.Generator | None = None) -> Iterator[Step]:
    """The steps one after another: as written, or in one of the orders that the script allows."""
    for step in steps:
        if step.do:
            yield step
        count = len(step.any_order)
        for index in rng.permutation(count) if rng else range(count):
            yield from played(step.any_order[index], rng)
