"""The core of the perception node: one camera frame in, one observation out."""

from dataclasses import replace

import numpy as np

from ensue.perception.frames import Frame
from ensue.perception.segmenters import Segmenter
from ensue.perception.shapes import measure
from ensue.state.belief import Detection, Observation, Part

_VIEW_WIDTH = 320
"""This many pixels do for the estimator, which measures nothing smaller than furniture."""
_ATTACHED = 0.02


class Perceiver:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter

    def observe(self, frame: Frame) -> Observation:
        objects, parts = [], []
        for segment in self._segmenter.segment(frame):
            if (found := measure(segment, frame.view)) is None:
                continue
            if segment.part:
                parts.append((segment.kind, Part(segment.part, found.shape)))
            else:
                objects.append(found)
        for kind, part in parts:
            _attach(part, kind, objects)
        view = frame.view.coarse(_VIEW_WIDTH)
        return Observation(frame.stamp, frame.camera, view, tuple(objects))


def _attach(part: Part, kind: str, objects: list[Detection]) -> None:
    """Give a part to the object of its kind that it touches, if there is one."""
    gaps = [
        each.shape.polygon.distance(part.shape.polygon) if each.kind == kind else np.inf
        for each in objects
    ]
    if min(gaps, default=np.inf) <= _ATTACHED:
        owner = int(np.argmin(gaps))
        objects[owner] = replace(objects[owner], parts=(*objects[owner].parts, part))
