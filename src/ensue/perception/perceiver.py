"""The core of the perception node: one camera frame in, one observation out."""

from ensue.model.site import Site
from ensue.perception.lids import LidGauge
from ensue.perception.segmenters import Frame, Segmenter
from ensue.perception.shapes import measure
from ensue.state.belief import Lid, Observation

_VIEW_WIDTH = 320
"""The estimator needs depth only to tell hidden from absent, for which this many pixels do."""


class Perceiver:
    def __init__(self, site: Site, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._gauges = {name: LidGauge(site.regions[name]) for name in site.containers}

    def observe(self, frame: Frame) -> Observation:
        measured = (measure(segment, frame.view) for segment in self._segmenter.segment(frame))
        lids = [
            Lid(name, angle, frame.stamp)
            for name, gauge in self._gauges.items()
            if (angle := gauge.read(frame.view)) is not None
        ]
        view = frame.view.coarse(_VIEW_WIDTH)
        return Observation(
            frame.stamp, frame.camera, view, tuple(filter(None, measured)), tuple(lids)
        )
