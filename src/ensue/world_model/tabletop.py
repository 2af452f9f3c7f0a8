"""The state in which a thing is picked or placed, and its features as a hand would meet it.

Features are in the hand's level frame: at the TCP, with x ahead, y along the closing axis and z up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from ensue.state.geometry import Array, Pose, Prism
from ensue.world_model.schema import Columns

_SURFACE, _EDGE = 256, 16
"""So many points stand for the top of the handled thing, and for another object's outline."""
_FINGER = 0.016
_PALM_DEPTH = 0.1
_NEAR = 0.04
"""All clearances above this are alike."""


@dataclass(frozen=True)
class Hand:
    """As in the robot file's gripper."""

    fingertip: float
    palm: float
    thickness: float
    width: float
    force: float


@dataclass(frozen=True, eq=False)
class Tabletop:
    objects: tuple[Prism, ...]
    hand: Hand
    shoulder: Pose
    """At the arm's first joint, and turned as the base is."""
    lid: float = 0.0
    """The angle of the lid that is open widest."""
    awkward: bool = False
    """True under a shelf, and for a tray."""
    holding: Pose | None = None
    """The TCP pose that goes with the shape of the thing in the hand."""


@dataclass(frozen=True, eq=False)
class Hold:
    """Where the hand is to close on a thing, or to let go of it."""

    thing: int
    """Its place among the objects."""
    tcp: Pose
    gap: float
    """Between the open fingers."""


@dataclass(frozen=True, eq=False)
class Contact:
    """What a tool puts on record. The objects are left out, since the journal has the belief."""

    setting: Tabletop
    hold: Hold


@dataclass(frozen=True, eq=False)
class _Measured:
    shape: Prism

    @cached_property
    def edge(self) -> Array:
        ring = np.vstack([self.shape.outline, self.shape.outline[:1]])
        along = np.r_[0, np.hypot(*np.diff(ring, axis=0).T).cumsum()]
        at = np.linspace(0, along[-1], _EDGE, endpoint=False)
        return np.column_stack([np.interp(at, along, each) for each in ring.T])

    @cached_property
    def surface(self) -> Array:
        shape, points = self.shape, self.shape.relief.reshape(-1, 3)
        if not len(points):
            (length, width, _), frame = shape.box.size, shape.box.pose
            x, y = np.meshgrid(*(np.linspace(-0.49, 0.49, 16) * side for side in (length, width)))
            flat = np.column_stack([x.ravel(), y.ravel()]) @ frame[:2, :2].T + frame[:2, 3]
            inside = shapely.contains_xy(shape.polygon, *flat.T)
            flat = flat[inside] if inside.any() else flat
            points = np.column_stack([flat, np.full(len(flat), shape.top)])
        return points[np.linspace(0, len(points) - 1, _SURFACE).round().astype(int)]

    @cached_property
    def mass(self) -> Array:
        """Its centre, if the thing is solid below its upper surface."""
        heights = np.maximum(self.surface[:, 2] - self.shape.bottom, 1e-3)
        x, y = heights @ self.surface[:, :2] / heights.sum()
        return np.array([x, y, self.shape.bottom + heights @ heights / heights.sum() / 2])

    @cached_property
    def figures(self) -> Array:
        """Length, width, height, the mean height's share of that, and volume."""
        length, width, height = self.shape.box.size
        mean = max(self.surface[:, 2].mean() - self.shape.bottom, 1e-3)
        return np.array(
            [length, width, height, mean / max(height, mean), mean * self.shape.polygon.area]
        )


_measured = lru_cache(maxsize=256)(_Measured)


def level(tcp: Array) -> Array:
    """The level frames of TCP poses (N x 4 x 4). A hand that is not vertical points ahead."""
    closing = tcp[:, :2, 1] / np.maximum(np.hypot(*tcp[:, :2, 1].T), 1e-9)[:, None]
    ahead = closing[:, ::-1] * (1, -1)
    ahead[((tcp[:, :2, 2] + 0.05 * tcp[:, :2, 0]) * ahead).sum(axis=1) < 0] *= -1
    frames = np.tile(np.eye(4), (len(tcp), 1, 1))
    frames[:, :2, 0], frames[:, :2, 1] = ahead, ahead[:, ::-1] * (-1, 1)
    frames[:, :3, 3] = tcp[:, :3, 3]
    return frames


def _into(frames: Array, points: Array) -> Array:
    """Points (N x M x 3), each lot in its own frame, with the coordinates first."""
    return np.moveaxis((points - frames[:, None, :3, 3]) @ frames[:, :3, :3], -1, 0)


def _span(y: Array, within: Array) -> tuple[Array, Array]:
    """The width and the middle of those that are within; zeros if none is."""
    high, low = np.where(within, y, -1.0).max(axis=1), np.where(within, y, 1.0).min(axis=1)
    return np.maximum(high - low, 0), (high + low) / 2


def _grip(state: Tabletop, things: Sequence[_Measured], tcp: Array, gap: Array) -> dict[str, Array]:
    frames, tip = level(tcp), state.hand.fingertip
    x, y, z = _into(frames, np.stack([each.surface for each in things]))
    (mass_x,), (mass_y,), (mass_z,) = _into(
        frames, np.stack([e.mass[None] for e in things])
    ).swapaxes(1, 2)
    length, width, height, fill, volume = np.stack([each.figures for each in things]).T
    between = (np.abs(x) < tip + 0.002) & (np.abs(y) < gap[:, None] / 2 + 0.004) & (z > -tip)
    pinch, middle = _span(y, between)
    front, back = _span(y, between & (x > 0)), _span(y, between & (x <= 0))
    touching = between & (np.abs(y - middle[:, None]) > pinch[:, None] / 2 - 0.005)
    beside = (np.abs(x) < tip + 0.002) & (np.abs(y) < gap[:, None] / 2 + _FINGER) & (z > -tip)
    long_side = np.stack([each.shape.box.pose[:2, 0] for each in things])
    along, across = (long_side[:, None] @ frames[:, :2, :2])[:, 0].T
    return {
        "length": length,
        "width": width,
        "height": height,
        "fill": fill,
        "volume": volume,
        "slenderness": np.log(np.maximum(height, 1e-3) / np.maximum(width, 1e-3)),
        "above_floor": tcp[:, 2, 3] - [each.shape.bottom for each in things],
        "above_mass": -mass_z,
        "mass_ahead": mass_x,
        "mass_aside": mass_y,
        "lever": volume * np.hypot(mass_x, mass_y),
        "front": x.max(axis=1),
        "back": x.min(axis=1),
        "breadth": np.ptp(y, axis=1),
        "askew": along * across,
        "pinch": pinch,
        "off_centre": middle,
        "spread": front[0] - back[0],
        "twist": front[1] - back[1],
        "taper": pinch - _span(y, between & (z > tip / 2))[0],
        "pad": _span(x, touching)[0],
        "wall": np.where(touching, z, -tip).max(axis=1),
        "depth": np.where(between, z, -tip).max(axis=1),
        "play": gap / 2 - np.where(beside, np.abs(y), 0).max(axis=1),
        "slack": gap - pinch,
        "opening": gap,
        "lean": np.hypot(*tcp[:, :2, 2].T),
    }


def _clearance(points: Array, low: Sequence[Array | float], high: Sequence[Array | float]) -> Array:
    """From each object's nearest point to a box: negative inside it."""
    x, y, z = (np.maximum(a - each, each - b) for each, a, b in zip(points, low, high, strict=True))
    return np.maximum(np.maximum(x, y), z).min(axis=-1).clip(-_NEAR / 2, _NEAR)


def _neighbours(state: Tabletop, holds: Sequence[Hold], tcp: Array, own: Columns) -> Columns:
    hand, rows, count = state.hand, len(holds), len(state.objects) - 1
    measured, frames = [_measured(each) for each in state.objects], level(tcp)
    indices = np.arange(count) + (np.arange(count) >= [[each.thing] for each in holds])
    tops = np.array([each.top for each in state.objects])[indices]
    edges = np.stack([each.edge for each in measured])[indices]

    def ring(into: Array, heights: Array) -> Array:
        z = np.broadcast_to(heights[..., None, None], (*edges.shape[:3], 1))
        points = np.concatenate([edges, z], axis=-1).reshape(rows, count * _EDGE, 3)
        return _into(into, points).reshape(3, rows, count, _EDGE)

    def column(name: str) -> Array:
        return own[name][:, None, None]

    height = tcp[:, 2, 3, None]
    low = ring(tcp, np.minimum(tops, height))
    high = ring(tcp, np.minimum(tops, height + hand.palm + hand.thickness / 2))
    flat = ring(frames, np.broadcast_to(height, tops.shape))
    outer, tip, half = column("opening") / 2 + _FINGER, hand.fingertip, column("breadth") / 2
    palm = hand.thickness / 2, hand.width / 2
    x, y = flat[:2].mean(axis=-1)
    apart = np.maximum(np.hypot(x, y), 1e-6)
    finger = _clearance(low, (-tip, -outer, -1.0), (tip, outer, tip))
    back = _clearance(high, (-palm[0], -palm[1], -hand.palm - _PALM_DEPTH), (*palm, -hand.palm))
    aside = column("mass_aside")
    load = _clearance(
        flat, (column("back"), aside - half, -1.0), (column("front"), aside + half, 1.0)
    )
    nearness = 1 - np.minimum(np.minimum(finger, back), load).clip(min=0) / _NEAR
    _, width, tall, *_ = np.moveaxis(np.stack([e.shape.box.size for e in measured])[indices], -1, 0)
    return {
        "finger_room": finger,
        "palm_room": back,
        "load_room": load,
        "nearness": nearness,
        "toward_ahead": nearness * x / apart,
        "toward_aside": nearness * y / apart,
        "other_height": nearness * tall,
        "other_width": nearness * width,
    }


def encode(state: Tabletop, holds: Sequence[Hold]) -> tuple[Columns, Columns]:
    tcp, gap = np.stack([each.tcp for each in holds]), np.array([each.gap for each in holds])
    things = [_measured(state.objects[each.thing]) for each in holds]
    gripping = tcp if state.holding is None else np.broadcast_to(state.holding, tcp.shape)
    own = _grip(state, things, gripping, gap)
    x, y = ((tcp[:, :2, 3] - state.shoulder[:2, 3]) @ state.shoulder[:2, :2]).T
    setting = vars(state.hand) | {"lid": state.lid, "awkward": state.awkward}
    names = {name: f"hand_{name}" for name in vars(state.hand)}
    own |= {
        names.get(name, name): np.full(len(holds), float(each)) for name, each in setting.items()
    }
    own |= {"reach": np.hypot(x, y), "bearing": np.arctan2(y, x)}
    return own, _neighbours(state, holds, tcp, own)
