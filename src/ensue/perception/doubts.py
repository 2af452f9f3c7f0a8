"""Changes that one frame has shown, and that are believed only when a second one does too."""

from dataclasses import dataclass

from ensue.state.belief import Detection, Observation

_FRAMES = 2
"""A doubt is dropped if so many more frames of its camera do not bear it out."""
_SAME_PLACE = 0.01


@dataclass
class _Doubt:
    subject: Detection | str
    """Something new, or the id of something missing."""
    camera: str
    stamp: float
    frames: int = 0


def _is_same(a: Detection | str, b: Detection | str) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return a == b
    level = a.shape.bottom < b.shape.top and b.shape.bottom < a.shape.top
    return (
        a.kind == b.kind
        and level
        and a.shape.polygon.dwithin(b.shape.polygon.centroid, _SAME_PLACE)
    )


class Doubts:
    def __init__(self) -> None:
        self._open: list[_Doubt] = []

    def begin(self, frame: Observation) -> None:
        for doubt in self._open:
            doubt.frames += doubt.camera == frame.camera
        self._open = [each for each in self._open if each.frames <= _FRAMES]

    def bears_out(self, subject: Detection | str, frame: Observation) -> bool:
        """Whether another frame has shown the same. If not, the doubt is kept for the next."""
        if frame.exact:
            return True
        for doubt in self._open:
            other = (doubt.camera, doubt.stamp) != (frame.camera, frame.stamp)
            if other and _is_same(doubt.subject, subject):
                self._open = [each for each in self._open if each is not doubt]
                return True
        self._open.append(_Doubt(subject, frame.camera, frame.stamp))
        return False

    def dismiss(self, name: str) -> None:
        self._open = [each for each in self._open if each.subject != name]

    def wait_for(self, camera: str) -> bool:
        """Whether a further frame of a camera would settle something."""
        return any(each.camera == camera and each.frames < _FRAMES for each in self._open)
