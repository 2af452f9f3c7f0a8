"""Whether a new measurement of an object is better than its track's, and what it keeps of that."""

from dataclasses import replace

from ensue.perception.association import TOUCHING
from ensue.state.belief import Detection, Track

_SAME_TOP = 0.015
_SHRUNK = 0.85
_GLIMPSE = 0.5
"""Shares of a track's area: below the first a detection is suspect, below the second no use."""
_SHARPEST = 0.0025
"""All measurements with finer pixels than this are equally good."""


def _slack(seen: Detection, track: Track) -> float:
    return 0.004 + 2 * max(seen.resolution, track.resolution)


def strays(seen: Detection, track: Track) -> bool:
    """Whether it reaches further out of the track's outline than an error of measurement would."""
    return not track.shape.polygon.buffer(_slack(seen, track)).contains(seen.shape.polygon)


def dwarfs(body: Track, bit: Track) -> bool:
    """Whether one was seen whole, and the other only as a small glimpse."""
    return (
        body.whole and not bit.whole and bit.shape.polygon.area < _GLIMPSE * body.shape.polygon.area
    )


def _is_better(seen: Detection, track: Track) -> bool:
    # A part that peeps out from behind something can look whole, but it is too small.
    share = seen.shape.polygon.area / track.shape.polygon.area
    if track.whole:
        sharp = seen.resolution <= 1.3 * max(track.resolution, _SHARPEST)
        return seen.whole and share >= _SHRUNK and (sharp or strays(seen, track))
    elsewhere = not track.shape.polygon.dwithin(seen.shape.polygon, TOUCHING)
    return elsewhere or share >= (_GLIMPSE if seen.whole else 1.0)


def revised(seen: Detection, track: Track) -> Detection | None:
    """What takes the place of the track's measurement; None if that is the better, and holds."""
    better, old, new = _is_better(seen, track), track.shape, seen.shape
    if not (better or track.lost):
        return None
    # What was seen from another side, such as a handle, is not forgotten for being hidden.
    inside = old.polygon.buffer(seen.resolution + _SHARPEST).contains(new.polygon)
    lacks = old.polygon.hausdorff_distance(new.polygon) > _slack(seen, track)
    if better and inside and lacks and track.resolution <= 1.5 * seen.resolution + _SHARPEST:
        new = replace(new, outline=old.outline)
    # From straight above only its top shows, and a tall thing would seem to float.
    in_place = not track.lost and old.polygon.intersects(new.polygon)
    if in_place and abs(new.top - old.top) < _SAME_TOP:
        new = replace(new, bottom=min(new.bottom, old.bottom))
    return replace(seen, shape=new)
