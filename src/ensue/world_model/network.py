"""The transition network, written once for torch, which trains it, and NumPy, which serves it.

Each output (success, then every effect) has a small network of its own, which sees a feature only
if the graph has an edge to that output from every variable that the feature is a function of.
All the other objects pass through the same weights and are pooled by their maximum, so there may
be any number. The leading axis of every weight and result is that of the ensemble's members.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

from ensue.world_model.schema import Schema

Tensor = Any
"""Of whichever library is passed as ``xp``."""
Weights = Mapping[str, Tensor]
MEMBERS = 3
FLOOR = 0.1
"""The least spread, in tolerances. Nothing is gained by explaining what is smaller."""


@dataclass(frozen=True)
class Inputs:
    """Standardised features."""

    own: Tensor
    """Rows x features."""
    others: Tensor
    """Rows x objects x features, with at least one object."""
    present: Tensor
    """Rows x objects: 1, or 0 for padding."""


class Network(Protocol):
    """What the trainer fits. A weight whose name ends in ``bias`` starts at zero."""

    @property
    def sparse(self) -> bool: ...

    def shapes(self, schema: Schema[Any, Any]) -> dict[str, tuple[int, ...]]: ...

    def __call__(
        self, xp: ModuleType, weights: Weights, seen: Tensor, inputs: Inputs
    ) -> tuple[Tensor, Tensor]:
        """Members x outputs x rows x 2, and members x the others' effects x rows x objects x 2.

        The last axis has a value (for success, a logit) and what ``spread`` takes. ``seen`` is
        outputs x features, with or without members before that: 1 where the graph lets one through.
        """


@dataclass(frozen=True)
class Sparse:
    width: int = 32
    sparse: bool = True
    """If false, every edge stays."""

    def shapes(self, schema: Schema[Any, Any]) -> dict[str, tuple[int, ...]]:
        width, outputs, each = self.width, len(schema.outputs), len(schema.other_effects)
        layers = {
            "own": (outputs, len(schema.own), width),
            "other": (outputs, len(schema.others), width // 2),
            "trunk": (outputs, width + width // 2, width),
            "value": (outputs - each, width, 2),
            "context": (each, width, width // 2),
            "each": (each, width // 2, width // 2),
            "each_value": (each, width // 2, 2),
        }
        biases = {f"{name}_bias": (count, 1, out) for name, (count, _, out) in layers.items()}
        direct = {"direct": (outputs - each, len(schema.own), 2)}
        return {name: (MEMBERS, *shape) for name, shape in (layers | biases | direct).items()}

    def trunk(
        self, xp: ModuleType, weights: Weights, seen: Tensor, inputs: Inputs
    ) -> tuple[Tensor, Tensor]:
        """What further heads build on: members x outputs x rows x width, and each object's part."""
        (rows, count), features = inputs.present.shape, inputs.own.shape[1]
        own, other = seen[..., :features, None], seen[..., features:, None]
        flat = inputs.others.reshape(rows * count, inputs.others.shape[2])
        messages = _relu(flat @ (weights["other"] * other) + weights["other_bias"])
        messages = messages.reshape(*messages.shape[:2], rows, count, -1)
        pooled = xp.amax(messages * inputs.present[..., None], -2)
        mine = _relu(inputs.own @ (weights["own"] * own) + weights["own_bias"])
        return _relu(layer(weights, "trunk", xp.concatenate([mine, pooled], -1))), messages

    def __call__(
        self, xp: ModuleType, weights: Weights, seen: Tensor, inputs: Inputs
    ) -> tuple[Tensor, Tensor]:
        trunk, messages = self.trunk(xp, weights, seen, inputs)
        (rows, count), features = inputs.present.shape, inputs.own.shape[1]
        whole = weights["value"].shape[1]
        direct = inputs.own @ (weights["direct"] * seen[..., :whole, :features, None])
        context, messages = layer(weights, "context", trunk[:, whole:]), messages[:, whole:]
        mixed = messages.reshape(*messages.shape[:2], rows * count, messages.shape[-1])
        mixed = _relu(layer(weights, "each", mixed).reshape(messages.shape) + context[..., None, :])
        each = layer(
            weights, "each_value", mixed.reshape(*mixed.shape[:2], rows * count, self.width // 2)
        )
        own = layer(weights, "value", trunk[:, :whole]) + direct
        return own, each.reshape(*each.shape[:2], rows, count, 2)


def layer(weights: Weights, name: str, values: Tensor) -> Tensor:
    return values @ weights[name] + weights[f"{name}_bias"]


def _relu(values: Tensor) -> Tensor:
    return values.clip(min=0)


def spread(xp: ModuleType, raw: Tensor) -> Tensor:
    """The scale of a Laplace distribution, in tolerances."""
    return FLOOR + xp.exp(raw.clip(max=5) - 1)


def passed(xp: ModuleType, edges: Tensor, parents: Tensor) -> Tensor:
    """Outputs x features, from outputs x causes and from features x causes."""
    return xp.prod(1 - parents * (1 - edges[..., None, :]), -1)
