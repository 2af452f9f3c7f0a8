"""What ``ensue world-model train`` and ``show`` do for the image head and the action head."""

import argparse
import io
import math
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from ensue.cli.common import progress, say
from ensue.model.files import InputError, unknown
from ensue.world_model import experience, painting, proposal_training, proposals
from ensue.world_model.dragging import DRAG
from ensue.world_model.library import WorldModel, weights_path
from ensue.world_model.painting import Shot
from ensue.world_model.schema import Change

_SETTABLE = {"progress": 1.0, "drift": 1.0, "turn": 180.0}
"""The changes that a picture shows, and the most that each may be set to."""
_ZOOM, _CAPTION = 2, 18


def _steps(options: argparse.Namespace, usual: int) -> int:
    """The heads' training is shortened and lengthened with the model's."""
    from ensue.world_model.training import Settings

    return max(round(usual * (options.epochs or Settings.epochs) / Settings.epochs), 10)


def train(options: argparse.Namespace) -> None:
    from ensue.bench.world_model.images import DIRECT, action_guides

    model = WorldModel(options.weights).model(DRAG.action)
    table, seed = experience.load([options.data], DRAG), options.seed
    with progress(proposals.NAME, steps := _steps(options, proposal_training.STEPS)) as advance:
        head = proposal_training.train(model, table, seed, steps, lambda *_: advance())
    head.save(weights_path(options.weights, proposals.NAME), model.command)
    shots = list(painting.shots_in(experience.files_in([options.data], DRAG)))
    painters = {painting.NAME: painting.sketches(model)}
    painters |= {DIRECT: [action_guides]} if options.baseline else {}
    for name, guides in painters.items() if shots else ():
        with progress(name, steps := _steps(options, painting.STEPS)) as advance:
            painter = painting.train(shots, guides, seed, steps, lambda *_: advance())
        painter.save(weights_path(options.weights, name), model.command)
    say(f"The action head is trained, and the image head has seen {len(shots)} pairs of views")


def by_hand(settings: list[str]) -> dict[str, float]:
    changes = {}
    for name, _, text in (each.partition("=") for each in settings):
        if name not in _SETTABLE:
            raise InputError(f"--set: {unknown('change', name, _SETTABLE)}")
        try:
            changes[name] = float(text)
        except ValueError:
            changes[name] = math.nan
        if not abs(changes[name]) <= (most := _SETTABLE[name]):
            raise InputError(f"--set: give {name}=NUMBER, from -{most:g} to {most:g}")
    return changes


def _caption(name: str, change: Change) -> str:
    on, aside, turn = (change.own[key] for key in _SETTABLE)
    return f"{name}: progress {on:.3f} m, drift {aside:.3f} m, turn {round(turn)}"


def show(options: argparse.Namespace, library: WorldModel, given: dict[str, float]) -> Path:
    """Simulate one episode, and draw a row for each of its pulls."""
    from ensue.bench.world_model import cloths

    model = library.model(DRAG.action)
    head = painting.load(library.path(painting.NAME))
    tried, film = cloths.episode(options.seed, pulls=3)
    height, width = (_ZOOM * side for side in film.before.colours.shape[:2])
    sheet = Image.new(
        "RGB", ((3 + bool(given)) * width, len(film.after) * (height + _CAPTION) or 1), "white"
    )
    for row, (each, actual) in enumerate(zip(tried, film.after, strict=False)):
        shot, sight = Shot(each, film.before, actual), film.before
        predicted = shot.prediction(model).change(0)
        views = {
            "now": sight.colours,
            _caption("predicted", predicted): head.paint(sight, shot.as_predicted(model)),
            _caption("actual", each.changes[0]): actual,
        }
        if given:
            changed = replace(predicted, own=predicted.own | given)
            guides = painting.sketch(sight, each.state, changed)
            views[_caption("by hand", changed)] = head.paint(sight, guides)
        for column, (caption, view) in enumerate(views.items()):
            x, y = column * width, row * (height + _CAPTION)
            ImageDraw.Draw(sheet).text((x + 4, y + 3), caption, "black")
            sheet.paste(Image.fromarray(view).resize((width, height)), (x, y + _CAPTION))
    sheet.save(content := io.BytesIO(), "PNG")
    experience.write_whole(path := options.output / "frames.png", content.getvalue())
    return path
