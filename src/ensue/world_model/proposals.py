"""The action head: the pull that brings a cloth's point to its goal. It needs no torch.

It reads the transition model's trunk with the causes still to be chosen hidden from it: once for
the pinch, and once more, given the pinch, for the motion.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

import numpy as np

from ensue.world_model.dragging import (
    DRAG,
    MOTION,
    PARAMETERS,
    PINCH,
    STATE,
    Pull,
    Spread,
    features,
)
from ensue.world_model.experience import Floats
from ensue.world_model.network import MEMBERS, Inputs, Sparse, Tensor, Weights, layer
from ensue.world_model.schema import Feature, ModelError, Prediction, Query, Refusal
from ensue.world_model.transition import Transition, read_weights, stack, write_weights

NAME = "drag.proposal"
LIMITS = {
    "inward": (0.025, 0.06),
    "aside": (-0.006, 0.006),
    "clearance": (0.0035, 0.01),
    "speed": (0.03, 0.15),
    "over": (-0.012, 0.012),
    "wide": (-0.012, 0.012),
}
"""No weights can make it propose anything outside these."""
PARTS = {"pinch": (PARAMETERS[:3], PINCH + MOTION), "motion": (PARAMETERS[3:], MOTION)}
"""The parameters that each half proposes, and the causes that it is not shown."""
_WIDTH = 32
_FAR = 100.0
"""Values are cut off here, far outside its experience, so that nothing overflows."""
Named = Mapping[str, Tensor]


def shapes() -> dict[str, tuple[int, ...]]:
    given = MEMBERS * len(DRAG.outputs) * Sparse().width
    layers = {"": (given, _WIDTH), "_value": (_WIDTH, 3)}
    found = {f"{part}{name}": shape for part in PARTS for name, shape in layers.items()}
    return found | {f"{name}_bias": (1, shape[1]) for name, shape in found.items()}


def inputs(xp: ModuleType, trunk: Weights, state: Named, pull: Named) -> Inputs:
    columns = features(xp, state, pull)
    own = (xp.stack([columns[each.name] for each in DRAG.own], 1) - trunk["mean"]) / trunk["scale"]
    return Inputs(own, own[:, None, :0], 0 * own[:, :1])


def propose(
    xp: ModuleType, head: Weights, trunk: Weights, part: str, state: Named, pull: Named
) -> dict[str, Tensor]:
    """A pull with one part of it chosen anew. ``trunk`` has the model's weights and ``seen``."""
    names, hidden = PARTS[part]
    shown = xp.asarray([set(hidden).isdisjoint(each.of) for each in DRAG.own])
    values, _ = Sparse().trunk(xp, trunk, trunk["seen"] * shown, inputs(xp, trunk, state, pull))
    values = xp.moveaxis(values, 2, 0).reshape(values.shape[2], -1)
    shares = (1 + xp.tanh(layer(head, f"{part}_value", xp.tanh(layer(head, part, values))))) / 2
    chosen = {
        name: LIMITS[name][0] + shares[:, n] * (LIMITS[name][1] - LIMITS[name][0])
        for n, name in enumerate(names)
    }
    return {**pull, **chosen}


def _signature(model: Transition) -> str:
    """A head suits only the trunk that it was trained on."""
    digest = hashlib.sha256(b"".join(each.tobytes() for _, each in sorted(model.weights.items())))
    return f"{NAME} {digest.hexdigest()[:16]}"


def question(state: Spread, pinched: Pull | None = None) -> Query:
    """With a pinch that has been made, only the motion is asked for."""
    pinch = {name: getattr(pinched, name) for name in PARTS["pinch"][0]} if pinched else {}
    return Query(NAME, {name: np.array([each]) for name, each in (state.variables | pinch).items()})


def answer(prediction: Prediction) -> Pull:
    return Pull(**{name: float(prediction.changes[name][0]) for name in PARAMETERS})


@dataclass(frozen=True, eq=False)
class Proposer:
    model: Transition
    weights: dict[str, Floats]

    def predict(self, query: Query) -> Prediction:
        """What the model predicts of the proposed pulls, whose parameters join the changes."""
        is_pinched = any(name in query.own for name in PARTS["pinch"][0])
        names = *STATE, *(PARTS["pinch"][0] if is_pinched else ())
        columns = stack(query.own, [Feature(name, ()) for name in names], 1)
        if not len(columns):
            raise ModelError(Refusal.WRONG_SHAPE, "give each variable for one or more states")
        given = dict(zip(names, columns.clip(-_FAR, _FAR).T, strict=True))
        state = {name: given.pop(name) for name in STATE}
        pull = dict.fromkeys(PARAMETERS, 0 * state["offset"]) | given
        trunk = self.model.weights | {"seen": self.model.seen}
        for part in list(PARTS)[is_pinched:]:
            pull = propose(np, self.weights, trunk, part, state, pull)
        found = self.model.predict(Query(DRAG.action, features(np, state, pull)))
        return replace(found, changes={**found.changes, **pull})

    def save(self, path: Path, command: str) -> None:
        write_weights(path, self.weights, _signature(self.model), command)


def load(path: Path, model: Transition) -> Proposer:
    return Proposer(model, read_weights(path, _signature(model), shapes())[0])
