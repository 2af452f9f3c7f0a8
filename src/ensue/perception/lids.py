"""Reads a hinged lid's angle from depth, by finding where its panel agrees with the image."""

import itertools

import numpy as np

from ensue.model.regions import Region
from ensue.state import geometry
from ensue.state.geometry import View

_ANGLES = np.radians(np.arange(0.0, 126.0))
_ON_PANEL = 0.01
_MIN_AGREEMENT = 0.25
"""The share of the panel that must be seen in place, after taking off what was seen through."""


class LidGauge:
    def __init__(self, region: Region) -> None:
        assert region.container
        length, width, thickness = region.container.lid.size
        grid = itertools.product(np.linspace(0.45, 0.92, 5), np.linspace(-0.42, 0.42, 7))
        panel = np.array([(-x * length, y * width, 0.0) for x, y in grid])
        self._hinges = np.array([region.hinge(angle) for angle in _ANGLES])
        self._faces = np.array(
            [
                [geometry.apply(h, panel + np.array([0, 0, z])) for h in self._hinges]
                for z in (0, thickness)
            ]
        )
        """Points on the under and the upper face, at each angle."""

    def read(self, view: View) -> float | None:
        """The angle in radians, or None if too little of the lid is in sight."""
        towards = view.pose[:3, 3] - self._hinges[:, :3, 3]
        sees_top = np.sum(towards * self._hinges[:, :3, 2], axis=1) > 0
        beyond = view.beyond(self._faces[sees_top.astype(int), np.arange(len(_ANGLES))])
        near = np.nan_to_num(1 - np.abs(beyond) / (2 * _ON_PANEL)).clip(min=0)
        score = near.mean(axis=1) - 2 * (beyond > 3 * _ON_PANEL).mean(axis=1)
        best = int(score.argmax())
        return float(_ANGLES[best]) if score[best] >= _MIN_AGREEMENT else None
