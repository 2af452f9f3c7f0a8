"""The core of the perception node: one camera frame in, one observation out."""

from ensue.perception.segmenters import Frame, Segmenter
from ensue.perception.shapes import measure
from ensue.state.belief import Observation

_VIEW_WIDTH = 320
"""This many pixels do for the estimator, which measures nothing smaller than furniture."""


class Perceiver:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter

    def observe(self, frame: Frame) -> Observation:
        measured = (measure(segment, frame.view) for segment in self._segmenter.segment(frame))
        view = frame.view.coarse(_VIEW_WIDTH)
        return Observation(frame.stamp, frame.camera, view, tuple(filter(None, measured)))
