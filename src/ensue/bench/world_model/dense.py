"""The dense baseline: one perceptron from every variable to every change, of the same size.

It gets the same features, ensemble, loss and trainer. Its slots hold the other objects from the
nearest on, which serves it better than any fixed order, and further objects are taken to stay put.
"""

from dataclasses import dataclass
from math import prod
from types import ModuleType
from typing import Any

from ensue.world_model.network import MEMBERS, Inputs, Sparse, Tensor, Weights, layer
from ensue.world_model.schema import Schema

SLOTS = 7
"""The most other objects in any state of training."""
_NEARNESS = "nearness"


@dataclass(frozen=True)
class Dense:
    nearness: int
    """The feature of the other objects by which they are put in slots."""
    width: int
    sparse: bool = False

    @classmethod
    def like(cls, schema: Schema[Any, Any]) -> "Dense":
        """With as many weights as the sparse network, or just more."""
        names, wanted = [each.name for each in schema.others], size(Sparse().shapes(schema))
        index = names.index(_NEARNESS) if _NEARNESS in names else 0
        networks = (cls(index, width) for width in range(8, 1000))
        return next(each for each in networks if size(each.shapes(schema)) >= wanted)

    def shapes(self, schema: Schema[Any, Any]) -> dict[str, tuple[int, ...]]:
        whole, width = 2 * (1 + len(schema.own_effects)), self.width
        layers = {
            "first": (len(schema.own) + SLOTS * len(schema.others), width),
            "second": (width, width),
            "value": (width, whole),
            "each_value": (width, SLOTS * 2 * len(schema.other_effects)),
        }
        biases = {f"{name}_bias": (1, out) for name, (_, out) in layers.items()}
        direct = {"direct": (len(schema.own), whole)}
        return {name: (MEMBERS, *shape) for name, shape in (layers | biases | direct).items()}

    def __call__(
        self, xp: ModuleType, weights: Weights, seen: Tensor, inputs: Inputs
    ) -> tuple[Tensor, Tensor]:
        present, rows = inputs.present, len(inputs.own)
        key = 1e3 * (1 - present) + 1e-4 * xp.ones_like(present).cumsum(1)
        key = key - inputs.others[..., self.nearness : self.nearness + 1].sum(-1)
        rank = (key[:, None, :] < key[:, :, None]).sum(-1)
        slots = xp.stack([(rank == each) * present for each in range(SLOTS)], 1)
        flat = xp.concatenate([inputs.own, (slots @ inputs.others).reshape(rows, -1)], -1)
        hidden = layer(weights, "second", layer(weights, "first", flat).clip(min=0)).clip(min=0)
        whole = layer(weights, "value", hidden) + inputs.own @ weights["direct"]
        each = layer(weights, "each_value", hidden)
        effects = each.shape[-1] // (2 * SLOTS)
        each = slots.swapaxes(1, 2) @ each.reshape(MEMBERS, rows, SLOTS, 2 * effects)
        return (
            whole.reshape(MEMBERS, rows, -1, 2).swapaxes(1, 2),
            xp.moveaxis(each.reshape(*each.shape[:3], effects, 2), 3, 1),
        )


def baseline_name(schema: Schema[Any, Any]) -> str:
    return f"{schema.action}.dense"


def size(shapes: dict[str, tuple[int, ...]]) -> int:
    return sum(map(prod, shapes.values()))
