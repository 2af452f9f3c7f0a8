"""Segmenters say which pixels make up an object, and of what kind it is."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from scipy import ndimage

from ensue.model import plugins
from ensue.model.domain import Domain
from ensue.model.files import InputError, unknown
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception.frames import Frame, Segment

INSTANCES = 256
"""A label is this times the kind's place in its domain (from 1), plus any instance number."""


@dataclass(frozen=True)
class Setup:
    """What a segmenter is made with. A recording may come with neither site nor robot."""

    domain: Domain
    site: Site | None = None
    robot: Robot | None = None


class Segmenter(Protocol):
    def segment(self, frame: Frame) -> Iterable[Segment]: ...


class LabelSegmenter:
    """Reads a simulator's label image. Instance numbers split masks, and are not identities."""

    def __init__(self, setup: Setup) -> None:
        self._kinds = list(setup.domain.kinds)

    def segment(self, frame: Frame) -> Iterator[Segment]:
        if frame.labels is None:
            raise InputError(f"the labels segmenter needs a label image from {frame.camera}")
        for label, window in enumerate(ndimage.find_objects(frame.labels), start=1):
            if window and 1 <= label // INSTANCES <= len(self._kinds):
                kind = self._kinds[label // INSTANCES - 1]
                yield Segment(kind, window, frame.labels[window] == label)


@dataclass(frozen=True)
class Offer:
    """A segmenter, whose module is imported only when it is chosen."""

    maker: str
    """``module:name`` of what makes it from a ``Setup``; empty for an entry point."""
    reads: str = "color"
    """The stream that it needs besides depth, by its key in the robot file."""


SEGMENTERS = {
    "labels": Offer("ensue.perception.segmenters:LabelSegmenter", reads="labels"),
    "exemplar": Offer("ensue.perception.exemplar:ExemplarSegmenter"),
    "sam3": Offer("ensue.perception.sam3:Sam3Segmenter"),
    "detections": Offer("ensue.perception.detections:DetectionsSegmenter", reads="detections"),
}


def segmenter_names() -> list[str]:
    return [*SEGMENTERS, *plugins.installed("segmenters", SEGMENTERS)]


def offer(name: str) -> Offer:
    """One from another package reads colour."""
    if name not in SEGMENTERS and name not in segmenter_names():
        raise InputError(unknown("segmenter", name, segmenter_names()))
    return SEGMENTERS.get(name, Offer(""))


def make_segmenter(name: str, setup: Setup) -> Segmenter:
    maker = offer(name).maker
    return (pkgutil.resolve_name(maker) if maker else plugins.load("segmenters", name))(setup)
