"""A segmenter says which pixels make up each object. Ensue measures and tracks them."""

from collections.abc import Iterator

from scipy import ndimage

from ensue.model.files import InputError
from ensue.perception.frames import Frame, Segment
from ensue.perception.segmenters import Setup

KIND = "brick"
LEAST_PIXELS = 30


class GreenSegmenter:
    """Whatever is green is a brick."""

    def __init__(self, setup: Setup) -> None:
        if KIND not in setup.domain.kinds:
            raise InputError(f"the green segmenter needs a domain with the kind {KIND}")

    def segment(self, frame: Frame) -> Iterator[Segment]:
        red, green, blue = frame.need_picture().colours.astype(int).transpose(2, 0, 1)
        blobs, count = ndimage.label(frame.onto_depth(green > 20 + 1.5 * (red + blue) / 2))
        for blob in range(1, count + 1):
            if (mask := blobs == blob).sum() >= LEAST_PIXELS:
                yield Segment.of(KIND, mask)
