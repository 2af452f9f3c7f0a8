"""Fits a transition model and its graph with torch. It is seeded, and resumes where it was cut off.

Edges that contrasts have settled are taken as they are, and the rest of the graph starts complete.
While causes are hidden at random, the network learns to do without each. An edge then goes if
held-back episodes are predicted about as well without it, which tests its conditional mutual
information. The last epochs fit the weights to the graph that is left.
"""

import hashlib
import io
import math
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import optimize, special

from ensue.model.files import InputError
from ensue.world_model.experience import Floats, Table, write_whole
from ensue.world_model.network import MEMBERS, Inputs, Network, Sparse, passed, spread
from ensue.world_model.schema import Edge, Schema
from ensue.world_model.transition import Transition, parents

_HELD_BACK = 5
"""One episode in so many is kept for testing edges, choosing the epoch and calibrating."""
_BATCH = 128
_PRUNING = (0.3, 0.6)
"""The shares of the epochs between which edges are taken out."""
_HIDDEN = 0.05
_SLIGHT = 0.5
"""No edge is kept for explaining less than this share of a tolerance."""
_WORST = 30.0
"""Changes are cut off at so many tolerances."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    epochs: int = 60
    rate: float = 6e-3
    decay: float = 0.1
    price: float = 0.01
    """An edge stays if it explains this many nats of each row."""
    settled: Mapping[Edge, bool] = field(default_factory=dict)
    """The edges that are known to be there, or not to be."""


def statistics(schema: Schema[Any, Any], table: Table) -> dict[str, Floats]:
    others = table.others[table.present > 0] if table.present.any() else table.others[:, 0]
    columns = [*table.own.T, *others.T]
    changes = [*table.own_changes.T, *np.moveaxis(table.other_changes, -1, 0)]
    if schema.symmetric:
        columns = [
            np.r_[c, -c] if f.odd else c for c, f in zip(columns, schema.features, strict=True)
        ]
    seen = [each[np.isfinite(each)] for each in changes]
    found = {
        "mean": [each.mean(dtype=float) for each in columns],
        "scale": [each.std(dtype=float) if np.ptp(each) else 1.0 for each in columns],
        "least": [each.min() for each in columns],
        "most": [each.max() for each in columns],
        "usual": [
            np.median(each) if len(each) and not (schema.symmetric and effect.odd) else 0.0
            for each, effect in zip(seen, schema.effects, strict=True)
        ],
        "calibration": [1.0, 0.0],
    }
    return {name: np.array(each, np.float32) for name, each in found.items()}


class _Fit:
    def __init__(self, blank: Transition, settings: Settings) -> None:
        self._blank, self._settings, schema = blank, settings, blank.schema
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._random = torch.Generator().manual_seed(settings.seed)
        self._parents = self._tensor(parents(schema))
        shapes = blank.network.shapes(schema)
        self.weights = {name: self._initial(name, shape) for name, shape in shapes.items()}
        settled = settings.settled if blank.network.sparse else {}
        known = [[settled.get((c, o)) for c in schema.causes] for o in schema.outputs]
        self.edges = self._tensor([[each is not False for each in row] for row in known])
        self._open = self._tensor([[each is None for each in row] for row in known])
        self.optimiser = torch.optim.AdamW(
            self.weights.values(), weight_decay=settings.decay, fused=True
        )
        odd = schema.own, schema.others, (), (), schema.own_effects, schema.other_effects
        self._mirror = [self._tensor([1 - 2 * each.odd for each in part] or 1) for part in odd]

    def _tensor(self, values: Any) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self._device)

    def _initial(self, name: str, shape: tuple[int, ...]) -> torch.Tensor:
        size = 0.0 if name.endswith(("bias", "direct")) else 0.1 if name.endswith("value") else 1.0
        values = torch.randn(shape, generator=self._random) * size / math.sqrt(max(shape[-2], 1))
        return values.to(self._device).requires_grad_()

    def columns(self, table: Table) -> list[torch.Tensor]:
        blank, count = self._blank, table.own_changes.shape[1]
        inputs = blank.standardise(table.own, table.others, table.present)
        usual, unit = blank.weights["usual"], np.array([e.tolerance for e in blank.schema.effects])
        own = ((table.own_changes - usual[:count]) / unit[:count]).clip(-_WORST, _WORST)
        others = ((table.other_changes - usual[count:]) / unit[count:]).clip(-_WORST, _WORST)
        parts = inputs.own, inputs.others, inputs.present, table.success, own, others
        return [self._tensor(each) for each in parts]

    def loss(
        self, batch: list[torch.Tensor], edges: torch.Tensor, slight: float = 0.0
    ) -> torch.Tensor:
        """Of each output, in nats for each row. Errors and spreads below ``slight`` are alike."""
        *inputs, success, own, others = batch
        seen = passed(torch, edges, self._parents)
        whole, each = self._blank.network(torch, self.weights, seen, Inputs(*inputs))
        logits = whole[:, :1, :, 0]
        parts = [torch.nn.functional.softplus(logits) - logits * success]
        for raw, wanted in (
            (whole[:, 1:, :, None], own.T[..., None]),
            (each, others.movedim(-1, 0)),
        ):
            scale = spread(torch, raw[..., 1]).clip(min=slight)
            nats = (raw[..., 0] - wanted.nan_to_num()).abs().clip(min=slight) / scale + scale.log()
            parts.append((nats * wanted.isfinite()).sum(-1))
        return torch.cat(parts, 1).mean((0, 2))

    @torch.no_grad()
    def prune(self, held: list[torch.Tensor]) -> bool:
        """Take each output's weakest edge out, if it is not worth its price. True if any was."""
        masks = 1 - self._tensor(np.eye(self.edges.shape[1]))
        without = torch.stack([self.loss(held, self.edges * mask, _SLIGHT) for mask in masks], 1)
        gains = without - self.loss(held, self.edges, _SLIGHT)[:, None]
        gain, weakest = gains.masked_fill(self.edges * self._open == 0, math.inf).min(1)
        idle = gain < self._settings.price
        self.edges[idle] *= masks[weakest[idle]]
        return bool(idle.any())

    def epoch(self, number: int, columns: list[torch.Tensor], hiding: bool) -> None:
        settings, random = self._settings, self._random
        random.manual_seed(settings.seed * 100_003 + number + 1)
        pace = min(1, 1.5 * (1 - number / settings.epochs))
        self.optimiser.param_groups[0]["lr"] = settings.rate * pace
        for step, rows in enumerate(
            torch.randperm(len(columns[0]), generator=random).split(_BATCH)
        ):
            batch, edges = [each[rows] for each in columns], self.edges
            if self._blank.schema.symmetric and step % 2:
                batch = [each * sign for each, sign in zip(batch, self._mirror, strict=True)]
            if hiding:
                shown = torch.rand((MEMBERS, *edges.shape), generator=random) > _HIDDEN
                edges = edges * shown.to(self._device)
            self.optimiser.zero_grad()
            self.loss(batch, edges).sum().backward()
            torch.nn.utils.clip_grad_norm_(self.weights.values(), 5.0, foreach=True)
            self.optimiser.step()


def _calibrated(model: Transition, table: Table) -> Transition:
    """Platt's scaling, drawn towards none so that a few rows cannot upset it."""
    chance = model.evaluate(table.own, table.others, table.present).chance.astype(float)
    logits = special.logit(chance.clip(1e-6, 1 - 1e-6))

    def cost(line: Any) -> float:
        scaled = line[0] * logits + line[1]
        nats = np.logaddexp(0, scaled) - scaled * table.success
        return float(nats.sum() + 5 * np.square(line - (1, 0)).sum())

    line = optimize.minimize(cost, [1.0, 0.0]).x.astype(np.float32)
    return replace(model, weights=model.weights | {"calibration": line})


def split(schema: Schema[Any, Any], table: Table) -> tuple[Table, Table]:
    """The rows to fit, and those held back. No episode has rows in both."""
    episodes = np.unique(table.episode)
    if len(episodes) < 2:
        raise InputError(f"training needs at least two episodes of {schema.action}")
    held = np.isin(table.episode, episodes[::_HELD_BACK])
    return table[~held], table[held]


def train(
    schema: Schema[Any, Any],
    table: Table,
    settings: Settings,
    network: Network | None = None,
    checkpoints: Path | None = None,
    on_epoch: Callable[[int, float], None] = lambda done, loss: None,
) -> Transition:
    """With a folder for ``checkpoints``, the same data and settings go on where they stopped."""
    fitted, held = split(schema, table)
    blank = Transition(schema, statistics(schema, table), network or Sparse())
    fit = _Fit(blank, settings)
    digest = hashlib.sha256(repr((schema.signature, settings, blank.network)).encode())
    for each in fields(table):
        digest.update(getattr(table, each.name).tobytes())
    path = checkpoints and checkpoints / f"{schema.action}-{digest.hexdigest()[:10]}.checkpoint"
    state: dict[str, Any] = {"done": 0, "least": math.inf}
    state |= _resume(fit, path) if path and path.exists() else {}
    columns, unseen = fit.columns(fitted), fit.columns(held)
    first, last = (
        int(share * settings.epochs) if blank.network.sparse else -1 for share in _PRUNING
    )
    for number in range(state["done"], settings.epochs):
        fit.epoch(number, columns, hiding=number <= last)
        while first <= number <= last and fit.prune(unseen) and number == last:
            pass
        with torch.no_grad():
            loss = float(fit.loss(unseen, fit.edges).sum())
        learned = fit.weights | {"edges": fit.edges}
        if number >= last and loss < state["least"]:
            state |= {
                "least": loss,
                "best": {k: v.detach().cpu().clone() for k, v in learned.items()},
            }
        state |= {"done": number + 1, "weights": learned}
        if path:
            torch.save(state | {"optimiser": fit.optimiser.state_dict()}, content := io.BytesIO())
            write_whole(path, content.getvalue())
        on_epoch(number + 1, loss)
    if "best" not in state:
        raise InputError(f"the training of {schema.action} diverged")
    if path:
        path.unlink(missing_ok=True)
    weights = {name: each.numpy() for name, each in state["best"].items()}
    return _calibrated(replace(blank, weights=blank.weights | weights), held)


def _resume(fit: _Fit, path: Path) -> dict[str, Any]:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        with torch.no_grad():
            for name, each in (fit.weights | {"edges": fit.edges}).items():
                each.copy_(state["weights"][name])
        fit.optimiser.load_state_dict(state.pop("optimiser"))
    except (OSError, EOFError, KeyError, RuntimeError, pickle.UnpicklingError):
        raise InputError(f"{path} is damaged: remove it to train afresh") from None
    return state
