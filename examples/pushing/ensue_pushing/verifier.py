"""A verifier says whether a stage has done its work, from what was believed before and after."""

import math

from ensue.executive.attesting import Attempt
from ensue.state.calls import Fault, Outcome

LEAST = 0.03
"""Metres."""


def has_slid(attempt: Attempt) -> Outcome | None:
    thing = attempt.call.args[0]
    before, after = attempt.before.tracks[thing], attempt.after.tracks.get(thing)
    if after is None or after.last_seen < attempt.ended:
        return None  # It has not been seen since. This is asked again.
    slid = math.dist(before.shape.centre, after.shape.centre)
    return Outcome(Fault.EFFECT_UNSEEN if slid < LEAST else Fault.NONE, f"it slid {slid:.3f} m")
