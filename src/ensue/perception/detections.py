"""The ``detections`` segmenter: boxes from the user's own detector name the clusters in depth."""

import logging
import math
from collections.abc import Iterator

import numpy as np
from skimage import draw

from ensue.model.files import InputError, fold
from ensue.perception.clusters import Clusterer
from ensue.perception.frames import Frame, Segment, Sighting
from ensue.perception.proposals import Proposal, segments
from ensue.perception.segmenters import Setup
from ensue.state import geometry
from ensue.state.belief import UNKNOWN

_LIKELY = 0.3
_MOST = 100
"""Of one image's boxes, the likeliest are used."""
_COMPLAINTS = 100


class DetectionsSegmenter:
    def __init__(self, setup: Setup) -> None:
        kinds = setup.domain.kinds
        words = {fold(word): name for name, kind in kinds.items() for word in kind.words}
        names = words | {name: name for name in kinds}
        parts = {
            f"{word}_{part}": (name, part)
            for word, name in names.items()
            for part in kinds[name].named_parts
        }
        self._classes = parts | {word: (name, "") for word, name in names.items()}
        self._clusterer = Clusterer(setup.site, setup.robot)
        self._strange: set[str] = set()

    def segment(self, frame: Frame) -> Iterator[Segment]:
        if frame.sightings is None:
            raise InputError(f"this segmenter needs a detector's boxes for {frame.camera}")
        size = frame.need_picture().colours.shape[:2]
        likely = (each for each in frame.sightings if each.score >= _LIKELY)
        best = sorted(likely, key=lambda each: -each.score)[:_MOST]
        proposals = filter(None, (self._proposal(each, size) for each in best))
        return segments(frame, self._clusterer.clusters(frame), proposals)

    def _proposal(self, seen: Sighting, size: tuple[int, ...]) -> Proposal | None:
        if not all(map(math.isfinite, (*seen.centre, *seen.size, seen.turn))):
            return None
        corners = geometry.rectangle(geometry.pose(*seen.centre, yaw=-seen.turn), *seen.size)
        mask = draw.polygon2mask(size, np.clip(corners[:, ::-1], -1e5, 1e5))
        kind, part = self._meaning(seen.name)
        return Proposal(kind, min(seen.score, 1.0), mask, part, tight=False) if mask.any() else None

    def _meaning(self, name: str) -> tuple[str, str]:
        known = self._classes.get(fold(name))
        if not known and name not in self._strange and len(self._strange) < _COMPLAINTS:
            self._strange.add(name)
            logging.getLogger(__name__).warning(
                "the detector's class %r is no kind's name, nor in its `words`, so it is unknown",
                name[:80],
            )
        return known or (UNKNOWN, "")
