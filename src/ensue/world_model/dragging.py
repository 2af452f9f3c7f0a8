"""Pinching a cloth near a corner, and dragging a point of it to a goal.

The *corner frame* has its origin at the corner and its x axis along the diagonal, inwards. The
*way* is the line from the point to the goal. All else is in the map frame, in metres.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from types import ModuleType

import numpy as np

from ensue.state import geometry
from ensue.state.geometry import Array, Pose, Prism
from ensue.world_model.network import Tensor
from ensue.world_model.schema import Change, Columns, Effect, Feature, Schema

Point = tuple[float, float]


@dataclass(frozen=True)
class Pull:
    inward: float
    aside: float
    """Where the fingers close, in the corner frame."""
    clearance: float
    """Of the fingertips, over what the cloth lies on."""
    speed: float
    """Metres a second."""
    over: float = 0.0
    wide: float = 0.0
    """How far the hand goes beyond the way's length, and to the left of it."""


PARAMETERS = tuple(each.name for each in fields(Pull))
BOUNDS = {
    "inward": (0.02, 0.065),
    "aside": (-0.008, 0.008),
    "clearance": (0.002, 0.012),
    "speed": (0.025, 0.18),
    "over": (-0.018, 0.018),
    "wide": (-0.018, 0.018),
}
"""Of the pulls from which the model learns."""


@dataclass(frozen=True)
class Spread:
    """A cloth as it is believed to lie."""

    shape: Prism
    point: Point
    goal: Point
    tolerance: float
    """How near to the goal the point must end."""

    @cached_property
    def corner(self) -> Pose:
        """The corner frame, at the corner that is nearest to the point."""
        box = self.shape.box
        corners = geometry.rectangle(box.pose, *box.size[:2]) @ (1, 1j)
        nearest = int(np.abs(corners - complex(*self.point)).argmin())
        sides = corners[[nearest - 1, nearest - 3]] - corners[nearest]
        inward = cmath.phase((sides / abs(sides)).sum())
        return geometry.pose(
            corners[nearest].real, corners[nearest].imag, self.shape.bottom, inward
        )

    @cached_property
    def way(self) -> Pose:
        """A frame at the point, whose x axis is towards the goal."""
        x, y = np.subtract(self.goal, self.point)
        return geometry.pose(*self.point, yaw=math.atan2(y, x))

    @property
    def offset(self) -> float:
        return math.dist(self.point, self.goal)

    def fingertips(self, pull: Pull) -> Array:
        return geometry.apply(self.corner, np.array([pull.inward, pull.aside, pull.clearance]))

    def stroke(self, pull: Pull) -> Array:
        """The hand's move."""
        return self.way[:3, :3] @ (self.offset + pull.over, pull.wide, 0)

    def pull(self, fingertips: Array, stroke: Array, speed: float) -> Pull:
        """The inverse of those two."""
        inward, aside, clearance = geometry.apply(geometry.invert(self.corner), fingertips).tolist()
        along, wide, _ = (stroke @ self.way[:3, :3]).tolist()
        return Pull(inward, aside, clearance, speed, along - self.offset, wide)

    def motion(self, change: Change) -> Pose:
        """What takes the cloth to where a change leaves it."""
        own = change.own
        local = geometry.pose(own["progress"], own["drift"], yaw=math.radians(own["turn"]))
        return self.way @ local @ geometry.invert(self.way)

    def change(self, motion: Pose, slipped: bool) -> Change:
        """The inverse of that."""
        local = geometry.invert(self.way) @ motion @ self.way
        progress, drift = local[:2, 3].tolist()
        there = math.hypot(progress - self.offset, drift) <= self.tolerance
        own = {"progress": progress, "drift": drift, "turn": math.degrees(geometry.yaw_of(local))}
        return Change(float(there and not slipped), own | {"slippage": float(slipped)})

    @cached_property
    def variables(self) -> dict[str, float]:
        """The features that no action has a part in."""
        inward, aside = geometry.apply(geometry.invert(self.corner), np.array(self.point))
        bearing = geometry.yaw_of(self.way) - geometry.yaw_of(self.corner)
        thickness = self.shape.top - self.shape.bottom
        return {
            "volume": self.shape.polygon.area * thickness,
            "thickness": thickness,
            "offset": self.offset,
            "bearing_x": math.cos(bearing),
            "bearing_y": math.sin(bearing),
            "point_x": float(inward),
            "point_y": float(aside),
            "tolerance": self.tolerance,
        }


def features(
    xp: ModuleType, state: Mapping[str, Tensor], pull: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """From columns of ``Spread.variables`` and of ``PARAMETERS``, in torch or in NumPy."""
    x, y = state["point_x"] - pull["inward"], state["point_y"] - pull["aside"]
    cos, sin = state["bearing_x"], state["bearing_y"]
    along, across, sideways = x * cos + y * sin, y * cos - x * sin, sin * state["offset"]
    return {
        **state,
        "bite": (pull["inward"] - abs(pull["aside"])) / math.sqrt(2),
        "aside": pull["aside"],
        "depth": 1 - pull["clearance"] / state["thickness"].clip(min=1e-3),
        "lever_along": along,
        "lever_across": across,
        "swing_along": across * sideways,
        "swing_across": along * sideways,
        "speed": pull["speed"],
        "over": pull["over"],
        "wide": pull["wide"],
        "astray": xp.sqrt(pull["over"] ** 2 + pull["wide"] ** 2 + 1e-6),
    }


def _encode(state: Spread, pulls: Sequence[Pull]) -> tuple[Columns, Columns]:
    own = {name: np.full(len(pulls), value) for name, value in state.variables.items()}
    chosen = {name: np.array([getattr(each, name) for each in pulls]) for name in PARAMETERS}
    return features(np, own, chosen), {}


def _advance(state: Spread, _: Pull, change: Change) -> Spread:
    motion = state.motion(change)
    x, y = geometry.apply(motion, np.array(state.point)).tolist()
    return replace(state, shape=state.shape.moved(motion), point=(x, y))


PINCH, MOTION = ("pinch", "clearance"), ("speed", "aim")
"""The causes that are chosen for the grasp, and those chosen for the drag."""

DRAG = Schema(
    "drag",
    Spread,
    Pull,
    _encode,
    _advance,
    own=(
        Feature("volume", ("size", "thickness")),
        Feature("thickness", ("thickness",)),
        Feature("offset", ("offset",)),
        Feature("bearing_x", ("bearing",)),
        Feature("bearing_y", ("bearing",), odd=True),
        Feature("point_x", ("point",)),
        Feature("point_y", ("point",), odd=True),
        Feature("tolerance", ("tolerance",)),
        Feature("bite", ("pinch",)),
        Feature("aside", ("pinch",), odd=True),
        Feature("depth", ("clearance", "thickness")),
        Feature("lever_along", ("pinch", "point", "bearing")),
        Feature("lever_across", ("pinch", "point", "bearing"), odd=True),
        Feature("swing_along", ("pinch", "point", "bearing", "offset")),
        Feature("swing_across", ("pinch", "point", "bearing", "offset"), odd=True),
        Feature("speed", ("speed",)),
        Feature("over", ("aim",)),
        Feature("wide", ("aim",), odd=True),
        Feature("astray", ("aim",)),
    ),
    own_effects=(
        Effect("progress", "m", 0.01),
        Effect("drift", "m", 0.005, odd=True),
        Effect("turn", "degrees", 4.0, odd=True),
        Effect("slippage", "", 0.5),
    ),
    symmetric=True,
    price=0.002,  # Hidden properties decide so much that true causes explain little.
)
STATE = tuple(each.name for each in DRAG.own if set(each.of).isdisjoint(PINCH + MOTION))
"""The names of ``Spread.variables``."""
