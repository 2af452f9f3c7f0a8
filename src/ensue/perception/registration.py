"""Finds where the site's fixtures really stand, by fitting their boxes to depth.

A point on an upright surface is drawn to the side that faces the same way. A point at the height
of a top must lie within its outline. A fit is taken on only if it explains clearly more points.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ensue.model.site import Site
from ensue.state import geometry
from ensue.state.belief import Shift
from ensue.state.geometry import Array, Box, Pose

REACH = 0.2
"""The furthest that a surface may be from where it is believed, and still be found."""
_NEARBY = 2.0
"""An error in the base's heading says nothing of fixtures that are further off than this."""
_GATES = (REACH, REACH, REACH, 0.14, 0.1, 0.07, 0.05, 0.03, 0.02, 0.015, 0.01, 0.01)
_FITS = 0.006
_AT_TOP = 0.014
_FOOT = 0.03
"""Where a side meets the ground, a surface's direction cannot be told."""
_HEIGHT_REACH = 0.11
_MIN_GAIN = 20
_MIN_MOVE = 0.004
_MOST_POINTS = 4000
_DOUBT = 0.0035
"""A real camera is not believed about a move smaller than this, times its distance squared."""


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array
    normals: Array
    """Towards the camera, and zero at edges."""

    @classmethod
    def of(cls, grid: Array, eye: Array) -> "Cloud":
        """From a depth image's points (rows x columns x 3)."""
        down, across = np.gradient(grid, axis=(0, 1))
        normals = np.cross(down, across)
        normals /= np.linalg.norm(normals, axis=2, keepdims=True) + 1e-12
        rays = (eye - grid) / np.linalg.norm(eye - grid, axis=2, keepdims=True)
        normals[~(np.sum(normals * rays, axis=2) > 0.1)] = 0
        valid = np.isfinite(grid[..., 0])
        return cls(grid[valid], normals[valid])

    def __getitem__(self, which: slice | NDArray[np.bool_]) -> "Cloud":
        return Cloud(self.points[which], self.normals[which])

    def __len__(self) -> int:
        return len(self.points)


def _misfit(cloud: Cloud, boxes: list[Box]) -> tuple[Array, Array, Array]:
    """For each point: its distance from the boxes, and how far and which way it draws one."""
    count = len(cloud)
    costs, pulls, ways = np.full(count, np.inf), np.zeros(count), np.zeros((count, 2))
    for box in boxes:
        half, turn = np.array(box.size) / 2, box.pose[:2, :2]
        heights, lowest = cloud.points[:, 2], min(box.bottom + _FOOT, box.top - _AT_TOP)
        level = np.flatnonzero((heights > lowest) & (heights < box.top + _AT_TOP))
        local = (cloud.points[level, :2] - box.pose[:2, 3]) @ turn
        facing, outside = cloud.normals[level, :2] @ turn, np.abs(local) - half[:2]
        on_side = np.abs(facing).max(axis=1, initial=0) > 0.9
        axis = np.where(on_side, np.abs(facing).argmax(axis=1), outside.argmax(axis=1))
        at = np.arange(len(level)), axis
        sign = np.sign(np.where(on_side, facing[at], local[at]))
        pull = sign * local[at] - half[axis]
        pull = np.where(on_side, pull, np.maximum(pull, 0))
        cost = np.hypot(pull, np.maximum(outside[at[0], 1 - axis], 0))
        on_top = cloud.points[level, 2] > box.top - _AT_TOP
        nearer = (on_side | on_top) & (cost < costs[level])
        chosen = level[nearer]
        costs[chosen], pulls[chosen] = cost[nearer], pull[nearer]
        ways[chosen] = (turn.T[axis] * (sign * (on_side | (pull > 0)))[:, None])[nearer]
    return costs, pulls, ways


def _score(cloud: Cloud, boxes: list[Box]) -> float:
    return float(np.exp(-((_misfit(cloud, boxes)[0] / _FITS) ** 2)).sum())


def _slide(cloud: Cloud, boxes: list[Box], doubt: float) -> Pose:
    """The move across the floor that fits boxes to points; none if that gains too little."""
    cloud = cloud[_misfit(cloud, boxes)[0] < REACH]
    cloud = cloud[:: len(cloud) // _MOST_POINTS + 1]
    if len(cloud) < _MIN_GAIN:
        return np.eye(4)
    move, (x, y, _) = np.eye(4), cloud.points.mean(axis=0)
    for gate in _GATES:
        costs, pulls, ways = _misfit(cloud, [box.moved(move) for box in boxes])
        lever = cloud.points[:, :2] - (x, y)
        rows = np.column_stack([ways, lever[:, 0] * ways[:, 1] - lever[:, 1] * ways[:, 0]])
        rows, pulls = rows[costs < gate], pulls[costs < gate]
        dx, dy, turn = np.linalg.solve(rows.T @ rows + np.diag([1, 1, 0.05]), rows.T @ pulls)
        move = geometry.pose(x + dx, y + dy, yaw=turn) @ geometry.pose(-x, -y) @ move
        if gate == REACH and np.allclose(move, np.eye(4), atol=_MIN_MOVE / 4):
            return np.eye(4)
    best = _score(cloud, [box.moved(move) for box in boxes])
    if doubt:  # Stray points draw an outline outwards, and where no side shows nothing resists.
        far = geometry.apply(move, (x, y)) - (x, y)
        for way in boxes[0].pose[:2, :2].T:
            dx, dy = way * (far @ way)
            for share in (1.0, 0.6, 0.3):
                less = geometry.pose(-share * dx, -share * dy) @ move
                if _score(cloud, [box.moved(less) for box in boxes]) > best - _MIN_GAIN / 2:
                    move = less
                    break
    gain = best - _score(cloud, boxes)
    travel = np.linalg.norm(geometry.apply(move, cloud.points) - cloud.points, axis=1).max()
    return move if gain > _MIN_GAIN and travel > max(_MIN_MOVE, doubt) else np.eye(4)


def _raise(cloud: Cloud, boxes: list[Box], doubt: float = 0.0) -> Pose:
    """The change in height that puts the boxes' tops where most level points over them are."""
    level = cloud.points[cloud.normals[:, 2] > 0.95]
    local = ((geometry.apply(geometry.invert(box.pose), level), box.size) for box in boxes)
    gaps = np.concatenate(
        [
            points[(np.abs(points[:, :2]) < np.divide(size[:2], 2)).all(axis=1), 2] - size[2] / 2
            for points, size in local
        ]
    )
    counts, edges = np.histogram(gaps, 44, (-_HEIGHT_REACH, _HEIGHT_REACH))
    most = gaps[np.abs(gaps - edges[counts.argmax() : counts.argmax() + 2].mean()) < _FITS]
    convincing = len(most) > 2 * np.sum(np.abs(gaps) < _MIN_MOVE) + 5 * _MIN_GAIN
    rise = float(np.median(most)) if convincing else 0.0
    return geometry.pose(z=rise if abs(rise) > doubt else 0.0)


class Registration:
    def __init__(self, site: Site) -> None:
        self._supports = site.supports
        self._boxes = {name: list(boxes) for name, boxes in site.fixtures.items()}
        for name, container in site.containers.items():
            self._boxes[name].append(container.bracket.moved(site.regions[name].hinge()))
        self.moves = {name: np.eye(4) for name in self._boxes}
        """For each fixture, from where the site file has it to where it stands."""

    @property
    def shifts(self) -> tuple[Shift, ...]:
        moved = (each for each in self.moves.items() if not np.allclose(each[1], np.eye(4)))
        return tuple(Shift.of(name, move) for name, move in moved)

    def _placed(self, names: list[str]) -> list[Box]:
        return [box.moved(self.moves[name]) for name in names for box in self._boxes[name]]

    def is_off(self, cloud: Cloud) -> bool:
        """A quick test, on a coarse cloud, of whether a fit might gain anything."""
        boxes = self._placed(list(self._boxes))
        outer, inner = (geometry.Solids(boxes, by).contain(cloud.points) for by in (_FITS, -_FITS))
        costs = _misfit(cloud[inner | ~outer], boxes)[0]
        strays = np.sum((costs > _FITS) & (costs < REACH))
        return bool(boxes) and bool(strays > _MIN_GAIN / 2 or _raise(cloud, boxes)[2, 3])

    def fit(self, cloud: Cloud, eye: Array, exact: bool = True) -> None:
        """First all nearby together, as when the base is not where it thinks; then each alone."""

        def doubt(cloud: Cloud) -> float:
            squares = np.sum((cloud.points - eye) ** 2, axis=1)
            return 0.0 if exact or not len(cloud) else _DOUBT * float(np.median(squares))

        sparse = cloud[:: 1 + len(cloud) // _MOST_POINTS]
        nearby = [
            n for n in self._boxes if any(b.is_within(eye, _NEARBY) for b in self._placed([n]))
        ]
        if nearby:
            self._fit(sparse, nearby, True, doubt(sparse))
        for name in self._boxes:
            around = geometry.Solids(self._placed([name]), REACH)
            if not around.contain(sparse.points).any():
                continue
            near = cloud[around.contain(cloud.points)]
            near = near[:: 1 + len(near) // (3 * _MOST_POINTS)]
            others = self._placed([each for each in self._boxes if each != name])
            middle = near.points.mean(axis=0)
            spread = float(np.linalg.norm(near.points - middle, axis=1).max())
            others = [box for box in others if box.is_within(middle, spread)]
            own = near[_misfit(near, others)[0] > _FITS + doubt(near)]
            self._fit(own, [name], self._supports[name] is None, doubt(near))

    def _with_riders(self, names: list[str]) -> list[str]:
        found = list(names)
        found += (
            each for each in self._boxes if self._supports[each] in found and each not in found
        )
        return found

    def _fit(self, cloud: Cloud, fitted: list[str], lift: bool, doubt: float) -> None:
        moved = self._with_riders(fitted)
        for step in (_raise, _slide) if lift else (_slide,):
            move = step(cloud, self._placed(fitted), doubt)
            self.moves |= {name: move @ self.moves[name] for name in moved}
