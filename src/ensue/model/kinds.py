"""Kinds of object: what they are called, what is true of them, and how a simulator builds them."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ensue.model.files import Entry, Name, Positive, Size, Vector

Rows = Annotated[tuple[Annotated[int, Field(ge=1, le=100)], ...], Field(min_length=1)]
"""How many slots each row of a region has, nearest row first."""


class Part(Entry):
    """One solid of a simulated object, in a frame at the middle of the object's underside."""

    shape: Literal["box", "cylinder", "sphere", "cone", "wedge"] = "box"
    """A cylinder's and a cone's axis is z. A wedge rises along x."""
    size: Size
    """Full extents along x, y and z, in metres."""
    at: Vector | None = None
    """Its centre; by default it stands on the origin."""
    turn: Vector = (0.0, 0.0, 0.0)
    """Degrees about x, y and z, in that order."""
    colour: Vector = (0.7, 0.7, 0.7)
    solid: bool = True
    """False for decoration, which collides with nothing."""

    @property
    def centre(self) -> Vector:
        return self.at or (0.0, 0.0, self.size[2] / 2)


class Tray(Entry):
    """Marks a kind that is a region too: a rectangle with a rim, by which it is carried."""

    wall: Positive
    """The thickness of its base and rim, in metres."""
    rows: Rows


class Cloth(Entry):
    """Marks a kind that bends and folds. Only MuJoCo simulates one."""

    friction: Annotated[float, Field(gt=0, le=2)] = 0.5
    """Its coefficient of friction on furniture."""
    grip: Annotated[float, Field(gt=0, le=2)] = 0.1
    """Its coefficient of friction between the fingers."""


class Slide(Entry):
    """Marks a simulated kind that moves only along a line in another, as a drawer does."""

    inside: Name
    """The fixed kind that holds it."""
    at: Vector
    """Where it rests at first, in that kind's frame."""
    by: Vector
    """From there to the other end of its travel."""
    friction: Positive = 1.0
    """Newtons."""
    latch: Positive | None = None
    """A spring returns it from less than this distance, and from further takes it to the end."""

    @property
    def travel(self) -> float:
        return math.hypot(*self.by)

    @model_validator(mode="after")
    def _can_move(self) -> Self:
        if self.travel <= (self.latch or 0.0):
            raise ValueError("'by' must be longer than zero, and than 'latch'")
        return self


class Kind(Entry):
    words: tuple[str, ...] = ()
    """What people call it, besides its name."""
    named_parts: tuple[Name, ...] = ()
    """Such as ``handle``: what a segmenter that takes prompts looks for on it."""
    properties: tuple[Name, ...] = ()
    tray: Tray | None = None
    cloth: Cloth | None = None
    mass: Positive = 0.1
    parts: tuple[Part, ...] = ()
    """For simulators only: the agent measures shapes. A tray's one part is its outer box."""
    fixed: bool = False
    """For simulators only, as is ``slides``: it stays where it is placed."""
    slides: Slide | None = None

    @model_validator(mode="after")
    def _check_cloth(self) -> Self:
        plain = [Part(size=each.size, colour=each.colour) for each in self.parts[:1]]
        if self.cloth and (self.tray or list(self.parts) != plain):
            raise ValueError("a cloth is no tray, and has one part, with only a size and a colour")
        return self
