"""Measures a level surface in depth, against where the site has it."""

import math
from dataclasses import dataclass

import numpy as np

from ensue.perception.registration import Cloud
from ensue.state import geometry
from ensue.state.geometry import Array, Box, View

REACH = 0.08
"""The furthest above or below its stated height that a surface is looked for."""
_GATES = (0.04, 0.02, 0.01, 0.006, 0.006)
_WIDTH = 160
_RANGE = 2.5
_EDGE = 0.03
_LEVEL = 0.8
"""The least upward part of a point's normal."""
_LEAST_POINTS = 300
_LEAST_SPREAD = 0.03
"""The standard deviation of the points across their narrow way, below which tilt is noise."""


@dataclass(frozen=True)
class Plane:
    surface: str
    height: float
    """Above the stated top, at the middle of what is seen."""
    tilt: float
    points: int


def measure(view: View, surfaces: dict[str, Box]) -> Plane | None:
    """The top of which a view shows most, among boxes in the view's frame."""
    eye = view.pose[:3, 3]
    cloud = Cloud.of(view.coarse(_WIDTH).grid(), eye)
    near = np.linalg.norm(cloud.points - eye, axis=1) < _RANGE
    level = cloud.points[near & (cloud.normals[:, 2] > _LEVEL)]
    planes = []
    for name, box in surfaces.items():
        half = np.divide(box.size, 2)
        local = geometry.apply(geometry.invert(box.pose), level) - (0, 0, half[2])
        planes.append(_fit(name, local[(np.abs(local) < (*half[:2] - _EDGE, REACH)).all(axis=1)]))
    return max(filter(None, planes), key=lambda plane: plane.points, default=None)


def _fit(name: str, points: Array) -> Plane | None:
    """By least squares, on ever fewer strays such as the tops of things that stand there."""
    if len(points) < _LEAST_POINTS:
        return None
    rows, heights = np.column_stack([points[:, :2], np.ones(len(points))]), points[:, 2]
    plane = np.array([0.0, 0.0, np.median(heights)])
    for gate in _GATES:
        on = np.abs(rows @ plane - heights) < gate
        if on.sum() < _LEAST_POINTS:
            return None
        plane = np.linalg.lstsq(rows[on], heights[on], rcond=None)[0]
    if np.linalg.eigvalsh(np.cov(points[on, :2].T))[0] < _LEAST_SPREAD**2:
        return None
    return Plane(name, float(heights[on].mean()), math.atan(math.hypot(*plane[:2])), int(on.sum()))
