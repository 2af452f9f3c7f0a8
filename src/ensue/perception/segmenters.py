"""Segmenters say which pixels make up an object, and of what kind it is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ensue.model.domain import Domain
from ensue.model.files import InputError, unknown
from ensue.state.geometry import View

INSTANCES = 256
"""A label is this times the kind's place in its domain (from 1), plus any instance number."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Images of one camera at one time, all of the same size."""

    stamp: float
    camera: str
    view: View
    labels: NDArray[np.uint16] | None = None


@dataclass(frozen=True, eq=False)
class Segment:
    kind: str
    window: tuple[slice, slice]
    """The rows and columns of the image that hold the object."""
    mask: NDArray[np.bool_]
    """Its pixels, within that window."""


class Segmenter(Protocol):
    def segment(self, frame: Frame) -> Iterator[Segment]: ...


class LabelSegmenter:
    """Reads a simulator's label image. Instance numbers split masks, and are not identities."""

    def __init__(self, domain: Domain) -> None:
        self._kinds = list(domain.kinds)

    def segment(self, frame: Frame) -> Iterator[Segment]:
        if frame.labels is None:
            raise ValueError(f"the labels segmenter needs a label image from {frame.camera}")
        for label, window in enumerate(ndimage.find_objects(frame.labels), start=1):
            if window and 1 <= label // INSTANCES <= len(self._kinds):
                kind = self._kinds[label // INSTANCES - 1]
                yield Segment(kind, window, frame.labels[window] == label)


SEGMENTERS: dict[str, Callable[[Domain], Segmenter]] = {"labels": LabelSegmenter}


def make_segmenter(name: str, domain: Domain) -> Segmenter:
    if name not in SEGMENTERS:
        raise InputError(unknown("segmenter", name, SEGMENTERS))
    return SEGMENTERS[name](domain)
