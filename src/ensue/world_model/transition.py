"""A trained model of one kind of action, and its safetensors file. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy.special import expit

from ensue.model.files import unknown
from ensue.state.geometry import Array
from ensue.world_model.experience import Floats, write_whole
from ensue.world_model.network import Inputs, Network, Sparse, passed, spread
from ensue.world_model.schema import (
    Columns,
    Edge,
    Feature,
    ModelError,
    Prediction,
    Query,
    Refusal,
    Schema,
)

FORMAT = "1"
MAX_CANDIDATES, MAX_OBJECTS = 256, 64
MAX_BYTES = 20_000_000
_BEYOND = 0.15
"""A feature may leave the range of its training data by this share of it."""
_DISPUTED = 0.25
_FAR = 1e4
"""Standard deviations, at which a feature is cut off so that nothing overflows."""


def parents(schema: Schema[Any, Any]) -> Floats:
    """Features x causes: 1 where the one is a function of the other."""
    rows = [[cause in each.of for cause in schema.causes] for each in schema.features]
    return np.array(rows, np.float32)


def shapes(schema: Schema[Any, Any], network: Network) -> dict[str, tuple[int, ...]]:
    """Of all that a model consists of: the network's weights, and what is kept of the data."""
    return network.shapes(schema) | {
        **dict.fromkeys(("mean", "scale", "least", "most"), (len(schema.features),)),
        "usual": (len(schema.effects),),
        "edges": (len(schema.outputs), len(schema.causes)),
        "calibration": (2,),
    }


@dataclass(frozen=True, eq=False)
class Transition:
    schema: Schema[Any, Any]
    weights: dict[str, Floats]
    network: Network = field(default_factory=Sparse)
    command: str = ""
    """That made it."""

    @property
    def graph(self) -> set[Edge]:
        schema, edges = self.schema, np.argwhere(self.weights["edges"] > 0.5)
        return {(schema.causes[cause], schema.outputs[output]) for output, cause in edges}

    @cached_property
    def seen(self) -> Floats:
        return passed(np, self.weights["edges"], parents(self.schema))

    def standardise(self, own: Floats, others: Floats, present: Floats) -> Inputs:
        mean, scale, count = self.weights["mean"], self.weights["scale"], len(self.schema.own)
        own, others = (own - mean[:count]) / scale[:count], (others - mean[count:]) / scale[count:]
        own, others = (each.clip(-_FAR, _FAR).astype(np.float32) for each in (own, others))
        return Inputs(own, others, present)

    def predict(self, query: Query) -> Prediction:
        own = stack(query.own, self.schema.own, 1)
        others = stack(query.others, self.schema.others, 2) if query.others else None
        if others is None:
            others = np.zeros((len(own), 0, len(self.schema.others)))
        if len(others) != len(own) or not len(own):
            raise ModelError(Refusal.WRONG_SHAPE, "give each variable for one or more candidates")
        return self.evaluate(own, others, np.ones(others.shape[:2], np.float32))

    def evaluate(self, own: Any, others: Any, present: Floats) -> Prediction:
        """For any number of rows of a ``Table``, unchecked."""
        schema, weights, count = self.schema, self.weights, present.shape[1]
        if not count:
            others, present = np.zeros((len(own), 1, len(schema.others))), np.zeros_like(own[:, :1])
        inputs = self.standardise(own, others, present.astype(np.float32))
        whole, each = self.network(np, weights, self.seen, inputs)
        logits = weights["calibration"][0] * whole[:, 0, :, 0] + weights["calibration"][1]
        doubt, changes, spreads = expit(logits).std(axis=0), {}, {}
        raws = (*whole.swapaxes(0, 1)[1:], *each.swapaxes(0, 1)[:, :, :, :count])
        for effect, usual, raw in zip(schema.effects, weights["usual"], raws, strict=True):
            values = raw[..., 0].astype(float)
            changes[effect.name] = usual + effect.tolerance * values.mean(axis=0)
            error = spread(np, raw[..., 1]).mean(axis=0) + values.std(axis=0)
            spreads[effect.name] = effect.tolerance * error
        familiar = self._within(own, others, present) & (doubt < _DISPUTED)
        return Prediction(expit(logits.mean(axis=0)), doubt, familiar, changes, spreads)

    def _within(self, own: Array, others: Array, present: Floats) -> NDArray[np.bool_]:
        """A feature that varied and was found to cause nothing may have any value."""
        least, most, count = self.weights["least"], self.weights["most"], own.shape[1]
        idle = ~self.seen.any(axis=0) & (most > least)
        slack = np.where(idle, np.inf, _BEYOND * (most - least) + 1e-5)
        low, high = least - slack, most + slack
        mine = ((own >= low[:count]) & (own <= high[:count])).all(axis=1)
        theirs = ((others >= low[count:]) & (others <= high[count:])).all(axis=2)
        return mine & (theirs | (present == 0)).all(axis=1)

    def save(self, path: Path) -> None:
        write_weights(path, self.weights, self.schema.signature, self.command)


def write_weights(path: Path, weights: dict[str, Floats], signature: str, command: str) -> None:
    about = {"format": FORMAT, "schema": signature, "command": command}
    write_whole(path, safetensors.numpy.save(weights, about))


def read_weights(
    path: Path, signature: str, wanted: dict[str, tuple[int, ...]]
) -> tuple[dict[str, Floats], str]:
    """Weights of the wanted shapes, and the command that made them."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise ValueError(f"expected a file of at most {MAX_BYTES // 10**6} MB")
        with safetensors.safe_open(path, "numpy") as file:
            about = file.metadata() or {}
            if about.get("format") != FORMAT:
                raise ValueError(f"it has format {about.get('format')!r}, not {FORMAT!r}")
            if about.get("schema") != signature:
                raise ValueError("its weights are for another schema or model: train them anew")
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if {name: each.shape for name, each in weights.items()} != wanted:
            raise ValueError("its weights are for another network")
        sound = all(
            each.dtype == np.float32 and np.isfinite(each).all() for each in weights.values()
        )
        if not (sound and np.all(weights.get("scale", 1) > 0)):
            raise ValueError("its weights are not all finite 32-bit numbers")
    except (OSError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise ModelError(Refusal.WRONG_WEIGHTS, f"{path}: {error}") from None
    return weights, about.get("command", "")


def load(path: Path, schema: Schema[Any, Any], network: Network | None = None) -> Transition:
    network = network or Sparse()
    weights, command = read_weights(path, schema.signature, shapes(schema, network))
    return Transition(schema, weights, network, command)


def stack(columns: Columns, features: Sequence[Feature], axes: int) -> Array:
    """The features' columns side by side, once they have been checked."""
    names = [each.name for each in features]
    for name in columns:
        if name not in names:
            raise ModelError(Refusal.UNKNOWN_VARIABLE, unknown("variable", name[:100], names))
    if missing := [name for name in names if name not in columns]:
        raise ModelError(Refusal.MISSING_VARIABLE, f"no values for {', '.join(missing)}")
    shape, *further = {np.shape(each) for each in columns.values()}
    if further or len(shape) != axes:
        raise ModelError(Refusal.WRONG_SHAPE, "the variables differ in their numbers of values")
    for count, most, what in zip(
        shape, (MAX_CANDIDATES, MAX_OBJECTS), ("candidates", "objects"), strict=False
    ):
        if count > most:
            raise ModelError(Refusal.TOO_MANY, f"{count} {what} are more than {most}")
    values = np.stack([columns[name] for name in names], axis=-1, dtype=float)
    if not (finite := np.isfinite(values).reshape(-1, len(names)).all(axis=0)).all():
        raise ModelError(Refusal.NOT_FINITE, f"{names[finite.argmin()]} is not a finite number")
    return values
