"""The core of the perception node: one camera frame in, one observation out."""

import math
from dataclasses import replace

import numpy as np

from ensue.perception.frames import Frame
from ensue.perception.segmenters import Segmenter
from ensue.perception.shapes import measure
from ensue.state.belief import SIGHT, UNKNOWN, Detection, Observation, Part

_VIEW_WIDTH = 320
"""This many pixels do for the estimator, which measures nothing smaller than furniture."""
_ATTACHED = 0.02
_MOST_NOISE = 0.006
"""Where depth is noisier than this, a flat object cannot be told from what it lies on."""


class Perceiver:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter

    def observe(self, frame: Frame) -> Observation:
        frame, objects, parts = frame.cleaned(), [], []
        noise, eye = frame.noise or 0.0, frame.view.pose[:3, 3]
        sight = min(SIGHT, math.sqrt(_MOST_NOISE / noise)) if noise else SIGHT
        for segment in self._segmenter.segment(frame):
            found = segment.found or measure(segment, frame.view, noise)
            if not found or (found.kind == UNKNOWN and math.dist(found.shape.centre, eye) > sight):
                continue
            if segment.part:
                parts.append((segment.kind, Part(segment.part, found.shape)))
            else:
                objects.append(found)
        for kind, part in parts:
            _attach(part, kind, objects)
        view = frame.view.coarse(_VIEW_WIDTH)
        exact = frame.labels is not None and not noise
        return Observation(frame.stamp, frame.camera, view, tuple(objects), exact, sight)


def _attach(part: Part, kind: str, objects: list[Detection]) -> None:
    """Give a part to the object of its kind that it touches, if there is one."""
    gaps = [
        each.shape.polygon.distance(part.shape.polygon) if each.kind == kind else np.inf
        for each in objects
    ]
    if min(gaps, default=np.inf) <= _ATTACHED:
        owner = int(np.argmin(gaps))
        objects[owner] = replace(objects[owner], parts=(*objects[owner].parts, part))
