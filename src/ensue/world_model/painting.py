"""The image head: from a view and the changes of the objects' poses, the view that will follow.

The changes are drawn as a sketch, which a small U-Net finishes: it mends the edges, and what is
uncovered. No action is among its inputs.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ensue.model.files import InputError
from ensue.world_model import experience, pictures
from ensue.world_model.dragging import DRAG, Pull, Spread
from ensue.world_model.experience import Experience, Floats
from ensue.world_model.pictures import Pixels, Sight
from ensue.world_model.schema import Change, Prediction
from ensue.world_model.transition import Transition, read_weights, write_weights

NAME = "image"
STEPS = 1500
_CROP = 48
"""It is trained on squares of so many pixels round the cloth, and serves whole views."""
_BATCH = 16
_SKETCH = 6
"""The channels that ``sketch`` gives."""
_FLOW, _PAINT = 4.0, 0.1
"""For each unit of the network's output: pixels, and a share of the colours' range."""

Window = tuple[slice, slice]


def sketch(sight: Sight, state: Spread, change: Change, doubt: float = 0.0) -> Floats:
    """All that the head is told. ``doubt`` is the error expected of the progress, in metres."""
    further = replace(change, own=change.own | {"progress": change.own["progress"] + 2 * doubt})
    drawn = sight.sketch([(state.shape, state.motion(change))])
    beyond = sight.silhouette(state.shape.moved(state.motion(further))) - drawn[-1]
    return np.stack([*drawn, 0.5 + beyond / 2])


class Painter(nn.Module):
    """Mixes the view, the view displaced, the first three of its guides, and paint of its own."""

    def __init__(self, guides: int) -> None:
        super().__init__()

        def layer(given: int, made: int, stride: int = 1, reach: int = 1) -> nn.Module:
            return nn.Sequential(nn.Conv2d(given, made, 3, stride, reach, reach), nn.LeakyReLU(0.1))

        self.fine, self.half_size = layer(3 + guides, 12), layer(12, 20, 2)
        self.coarse = nn.Sequential(layer(20, 32, 2), layer(32, 32, 1, 2), layer(32, 20, 1, 4))
        self.half_back, self.fine_back = layer(20, 12), layer(12, 12)
        self.out = nn.Conv2d(12, 2 + 2 + 3, 1)
        nn.init.zeros_(self.out.weight)

    def forward(self, view: torch.Tensor, guides: torch.Tensor) -> torch.Tensor:
        def raised(values: torch.Tensor, to: torch.Tensor) -> torch.Tensor:
            return to + functional.interpolate(values, to.shape[2:])

        given = torch.cat([4 * view - 2, 4 * guides - 2], 1)
        half = self.half_size(fine := self.fine(given.to(memory_format=torch.channels_last)))
        half = self.half_back(raised(self.coarse(half), half))
        shares, flow, paint = self.out(self.fine_back(raised(half, fine))).split([2, 2, 3], 1)
        same = torch.eye(2, 3, device=view.device)[None]
        grid = functional.affine_grid(same, [1, *view.shape[1:]], align_corners=False)
        grid = grid + 2 * _FLOW * flow.movedim(1, -1) / view.new_tensor(view.shape[:1:-1])
        displaced = functional.grid_sample(view, grid, padding_mode="border", align_corners=False)
        # Shares that are not squashed cannot saturate, which leaves a network stuck on one layer.
        layers = torch.stack([displaced, guides[:, :3]], 1) - view[:, None]
        mixed: torch.Tensor = view + (layers * shares[:, :, None]).sum(1) + _PAINT * paint
        return mixed

    @torch.no_grad()
    def paint(self, sight: Sight, guides: Floats, window: Window = np.s_[:, :]) -> Pixels:
        """Outside the window, the view stays as it is."""
        values = sight.values
        given = (torch.tensor(each[None, :, *window]) for each in (values, guides))
        values[:, *window] = self(*given)[0].numpy()
        return pictures.colours_of(values)

    def save(self, path: Path, command: str) -> None:
        weights = {name: each.contiguous().numpy() for name, each in self.state_dict().items()}
        write_weights(path, weights, NAME, command)


def load(path: Path, guides: int = _SKETCH) -> Painter:
    painter = Painter(guides)
    shapes = {name: tuple(each.shape) for name, each in painter.state_dict().items()}
    weights, _ = read_weights(path, NAME, shapes)
    painter.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
    return painter


@dataclass(frozen=True, eq=False)
class Shot:
    """One pull, with the views before and after it."""

    tried: Experience[Spread, Pull]
    before: Sight
    after: Pixels

    def prediction(self, model: Transition) -> Prediction:
        return model.predict(DRAG.query(self.tried.state, self.tried.candidates))

    def as_predicted(self, model: Transition) -> Floats:
        said = self.prediction(model)
        return sketch(self.before, self.tried.state, said.change(0), said.spreads["progress"][0])

    def as_it_was(self) -> Floats:
        return sketch(self.before, self.tried.state, self.tried.changes[0])

    @property
    def window(self) -> Window:
        """The square round the cloth."""
        middle = self.before.project(self.tried.state.shape.centre)[::-1]
        first = (middle - _CROP / 2).astype(int).clip(0, np.subtract(self.after.shape[:2], _CROP))
        rows, columns = (slice(each, each + _CROP) for each in first)
        return rows, columns


Guide = Callable[[Shot], Floats]


def shots_in(paths: Iterable[Path]) -> Iterator[Shot]:
    """From those files of experience that have pictures beside them."""
    for path in (each for each in paths if pictures.film_path(each).exists()):
        film = pictures.read(pictures.film_path(path))
        for tried, after in zip(experience.read(path, DRAG), film.after, strict=False):
            yield Shot(tried, film.before, after)


def sketches(model: Transition) -> list[Guide]:
    """From true changes it learns to follow them, and from predicted ones to allow for doubt."""
    return [Shot.as_it_was, partial(Shot.as_predicted, model=model)]


def train(
    shots: Sequence[Shot],
    guides: Sequence[Guide],
    seed: int = 0,
    steps: int = STEPS,
    on_step: Callable[[int, float], None] = lambda done, loss: None,
) -> Painter:
    """The shots take the guides in turn."""
    if not shots:
        raise InputError("there are no pictures to train the image head on")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    pairs = zip(shots, itertools.cycle(guides))
    planes = (np.vstack([s.before.values, of(s), pictures.values_of(s.after)]) for s, of in pairs)
    crops = [each[:, *shot.window].copy() for shot, each in zip(shots, planes, strict=True)]
    data, random = torch.tensor(np.stack(crops), device=device), np.random.default_rng(seed)
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        painter = Painter(count := data.shape[1] - 6).to(device)
    optimiser = torch.optim.AdamW(painter.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps)
    for step in range(steps):
        view, told, after = data[random.integers(len(data), size=_BATCH)].split([3, count, 3], 1)
        # Few pixels change. With no more weight on them, copying the view is hard to get away from.
        weights = 1 + 2 * pictures.changed(view, after)[:, None]
        loss = (weights * (painter(view, told) - after).abs()).mean()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(painter.parameters(), 0.1)
        optimiser.step()
        schedule.step()
        on_step(step + 1, loss.item())
    return painter.cpu()
