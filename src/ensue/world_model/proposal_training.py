"""Trains the action head with torch, by what the frozen transition model predicts of its pulls."""

import math
from collections.abc import Callable

import torch

from ensue.world_model import proposals
from ensue.world_model.dragging import DRAG, PARAMETERS, STATE
from ensue.world_model.experience import Table
from ensue.world_model.proposals import LIMITS, Proposer, propose
from ensue.world_model.transition import Transition

STEPS = 600
_BATCH = 128
_SECOND = 0.01
"""A second of dragging costs as much as this share of the chance of success."""
_MISS = 0.02
"""And ending one tolerance from the goal as much as this."""
_STRAY = 0.03
"""And a parameter at its limit as much as this, so that what does not matter stays moderate."""


def train(
    model: Transition,
    table: Table,
    seed: int = 0,
    steps: int = STEPS,
    on_step: Callable[[int, float], None] = lambda done, loss: None,
) -> Proposer:
    """On the table's states. Half of the motions follow a pinch that is not the head's own."""
    random, names = torch.Generator().manual_seed(seed), [each.name for each in DRAG.own]
    trunk = {
        name: torch.tensor(each) for name, each in (model.weights | {"seen": model.seen}).items()
    }
    states = {name: torch.tensor(table.own[:, names.index(name)]) for name in STATE}
    head = {
        name: (0.3 / math.sqrt(shape[0]) * torch.randn(shape, generator=random)).requires_grad_()
        for name, shape in proposals.shapes().items()
    }
    optimiser = torch.optim.AdamW(head.values(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    low, high = torch.tensor([LIMITS[name] for name in PARAMETERS]).T[..., None]
    is_own = torch.arange(_BATCH) % 2 == 0
    for step in range(steps):
        rows = torch.randint(len(table), (_BATCH,), generator=random)
        state = {name: each[rows] for name, each in states.items()}
        drawn = low + (high - low) * torch.rand(len(PARAMETERS), _BATCH, generator=random)
        pull = dict(zip(PARAMETERS, drawn, strict=True))
        own = propose(torch, head, trunk, "pinch", state, pull)
        pull = {name: own[name].where(is_own, each) for name, each in pull.items()}
        pull = propose(torch, head, trunk, "motion", state, pull)
        given = proposals.inputs(torch, trunk, state, pull)
        logits, *changes = model.network(torch, trunk, trunk["seen"], given)[0][..., 0].unbind(1)
        progress, drift = (
            trunk["usual"][n] + DRAG.effects[n].tolerance * changes[n].mean(0) for n in range(2)
        )
        miss = ((progress - state["offset"]).abs() + drift.abs()) / state["tolerance"]
        stray = 2 * (torch.stack([pull[name] for name in PARAMETERS]) - low) / (high - low) - 1
        loss = (
            torch.sigmoid(-logits).mean()
            + (_MISS * miss + _SECOND * state["offset"] / pull["speed"]).mean()
            + _STRAY * stray.square().mean()
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        on_step(step + 1, loss.item())
    return Proposer(model, {name: each.detach().numpy() for name, each in head.items()})
