"""The image head against "nothing changes", and against the same network given the action."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import ndimage

from ensue.world_model import painting, pictures
from ensue.world_model.dragging import BOUNDS, DRAG, Pull, Spread
from ensue.world_model.experience import Experience, Floats
from ensue.world_model.library import WorldModel
from ensue.world_model.painting import Shot
from ensue.world_model.pictures import Film

DIRECT, _GUIDES = "image.direct", 9
"""The direct baseline's name, and the channels of its guides."""
_REACH = 40.0
"""Pixels."""


def action_guides(shot: Shot) -> Floats:
    """The view shifted as the hand moves, each pixel's way from the pinch, and the parameters."""
    state, (pull,), sight = shot.tried.state, shot.tried.candidates, shot.before
    start = sight.project(state.fingertips(pull))[::-1]
    stroke = sight.project(state.fingertips(pull) + state.stroke(pull))[::-1] - start
    shifted = ndimage.shift(sight.values, (0, *stroke), order=1, mode="nearest")
    away = np.indices(shifted.shape[1:]) - start[:, None, None]
    levels = [
        *(0.5 + stroke / _REACH),
        *(np.interp(getattr(pull, name), BOUNDS[name], (0, 1)) for name in ("speed", "clearance")),
    ]
    planes = [
        *shifted,
        *(0.5 + away / _REACH).clip(0, 1),
        *np.broadcast_arrays(away[0], *levels)[1:],
    ]
    return np.array(planes, np.float32)


def errors(
    episodes: Iterable[tuple[Sequence[Experience[Spread, Pull]], Film]], library: WorldModel
) -> dict[str, list[float]]:
    """Each predictor's mean absolute error in each episode, with colours from 0 to 1.

    It is taken where the view changed, and again over all the square round the cloth.
    """
    model, found = library.model(DRAG.action), defaultdict(list)
    head, direct = (
        painting.load(library.path(painting.NAME)),
        painting.load(library.path(DIRECT), _GUIDES),
    )
    for tried, film in episodes:
        own, sight = defaultdict(list), film.before
        for shot in (
            Shot(each, sight, after) for each, after in zip(tried, film.after, strict=False)
        ):
            after = pictures.values_of(shot.after)
            if not (changed := pictures.changed(sight.values, after)).any():
                continue
            views = {
                "": head.paint(sight, shot.as_predicted(model)),
                "_true_change": head.paint(sight, shot.as_it_was()),
                # It does worse on whole views than on the squares that it was trained on.
                "_direct": direct.paint(sight, action_guides(shot), shot.window),
                "_unchanged": sight.colours,
            }
            for name, view in views.items():
                error = np.abs(pictures.values_of(view) - after).mean(axis=0)
                own[f"image_error{name}"].append(error[changed].mean())
                own[f"image_error_all{name}"].append(error[shot.window].mean())
        for name, each in own.items():
            found[name].append(float(np.mean(each)))
    return dict(sorted(found.items()))
