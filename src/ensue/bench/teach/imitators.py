"""The two baselines, which imitate whole demonstrations and know nothing of stages.

They are given the poses that Ensue's own marks find, of the objects that matter and no others.
A hand's state is as in ``sim.gestures``, and a layout has x, y and a heading for each object.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ensue.learning.watching import Act
from ensue.model.site import Site
from ensue.model.taught import TaughtTask
from ensue.perception.marks import locate
from ensue.sim.gestures import PERIOD, state_of
from ensue.state import geometry
from ensue.state.belief import Belief
from ensue.state.geometry import Array

Move = tuple[Array, bool]
"""States a period apart, and whether the fingers then change between open and closed."""
Feel = Callable[[], Array]

_SCALE = np.array([1, 1, 1, 0.12, 0.12, 0.12])
"""Metres for each unit of a state."""
_IDLE = 0.002
_STROKE = 0.002
"""A change of the gap in one period that shows the fingers to be opening or closing."""
_ABSOLUTE = 0.2
_AHEAD, _CARRIED_OUT, _STEP = 12, 8, 0.02
_WIDTH, _COPIES, _BATCH, _ROUNDS = 128, 40, 128, 2500
_NOISE = 0.008
_RECENT = 20


def layout_of(task: TaughtTask, belief: Belief, site: Site) -> Array | None:
    """None unless an object of each of the task's kinds is in sight."""
    marks = {mark.kind: mark for mark in reversed(task.marks.values())}
    tracks = {track.kind: track for track in belief.objects}
    if marks.keys() - tracks.keys():
        return None
    poses = [locate(marks[kind], tracks[kind].shape, site) for kind in sorted(marks)]
    return np.array([[*pose[:2, 3], geometry.yaw_of(pose)] for pose in poses])


@dataclass(frozen=True, eq=False)
class Shown:
    """One demonstration, without the moments in which the hand rests."""

    layout: Array
    first: int
    """Which object of the layout is handled first."""
    meeting: int
    states: Array
    changes: list[int]
    """The states at which the fingers close and open in turn."""

    @classmethod
    def of(cls, task: TaughtTask, acts: Sequence[Act]) -> "Shown":
        act, trace = acts[0], acts[0].trace
        layout = layout_of(task, act.before, act.site)
        assert layout is not None
        places = np.searchsorted(trace.times, np.arange(trace.times[0], trace.times[-1], PERIOD))
        measured = np.array([state_of(pose) for pose in trace.poses[places]])
        measured[:, 3] = np.unwrap(measured[:, 3])
        states, changes = [measured[0]], list[int]()
        for state, stroke in zip(measured[1:], np.diff(trace.gaps[places]), strict=True):
            is_change = stroke > _STROKE if len(changes) % 2 else stroke < -_STROKE
            if is_change or np.linalg.norm((state - states[-1]) * _SCALE) > _IDLE:
                states.append(state)
                changes += [len(states) - 1] * bool(is_change)
        meeting = np.linalg.norm(np.array(states)[:, :3] - act.meeting[:3, 3], axis=1).argmin()
        kinds = sorted({mark.kind for mark in task.marks.values()})
        return cls(layout, kinds.index(act.start.kind), int(meeting), np.array(states), changes)


def _turned(angles: Array) -> Array:
    return np.angle(np.exp(1j * angles))


def _carried(poses: Array, old: Array, new: Array) -> Array:
    """Rows of x, y and a heading, moved as one object has been."""
    turn = geometry.wrap(new[2] - old[2])
    places = geometry.apply(geometry.pose(new[0], new[1], yaw=turn), poses[:, :2] - old[:2])
    return np.column_stack([places, poses[:, 2] + turn])


@dataclass(frozen=True)
class Replay:
    """Plays the nearest demonstration, shifted and turned with the object that it handles first."""

    shown: list[Shown]

    def __call__(self, layout: Array, feel: Feel) -> Iterator[Move]:
        def apart(other: Array) -> float:
            turns = _turned(other[:, 2] - layout[:, 2]) * _SCALE[3]
            return float(np.linalg.norm([*(other - layout)[:, :2].T, turns]))

        def unlike(each: Shown) -> float:
            moved = _carried(each.layout, each.layout[each.first], layout[each.first])
            return apart(moved) + _ABSOLUTE * apart(each.layout)

        best = min(self.shown, key=unlike)
        states, level = best.states.copy(), best.states[:, [0, 1, 3]]
        moved = _carried(level, best.layout[best.first], layout[best.first])
        # It leaves from where the arm is, and has all of the shift before it comes down.
        share = np.minimum(np.arange(len(states)) / max(0.6 * best.meeting, 1), 1)
        states[:, [0, 1, 3]] += share[:, None] * (moved - level)
        for first, last in itertools.pairwise([0, *best.changes]):
            yield states[first + 1 : last + 1], True
        yield states[max(best.changes, default=0) + 1 :], False


def _features(layout: Array, states: Array, memory: Array, most: int) -> Array:
    """Each object against the hand, coarsely and finely, and the hand's height.

    ``memory`` has the fingers' changes so far, the steps since the last, and the latest rise.
    """
    ways = (layout[:, :2] - states[:, None, :2]).reshape(len(states), -1)
    turns = layout[:, 2] - states[:, 3:4]
    parts = ways, np.tanh(ways / 0.04), np.sin(turns), np.cos(turns), states[:, 2]
    changed, since, rise = memory.T
    recent = np.tanh(since / _RECENT), np.tanh(rise / _IDLE)
    return np.column_stack([*parts, np.eye(most + 1)[changed.astype(int)], *recent])


@dataclass(frozen=True, eq=False)
class Clone:
    """One network for the whole task, from what is perceived to a chunk of actions.

    It has a little memory, and is trained to come back from beside a path.
    """

    layers: list[tuple[Array, Array]]
    centre: Array
    spread: Array
    changes: int
    steps: int

    @classmethod
    def of(cls, shown: Sequence[Shown]) -> "Clone":
        most, rng = max(len(each.changes) for each in shown), np.random.default_rng(0)
        examples = [_examples(each, most, rng) for each in shown for _ in range(_COPIES)]
        inputs, outputs = map(np.vstack, zip(*examples, strict=True))
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.02
        layers = _fit((inputs - centre) / spread, outputs)
        return cls(layers, centre, spread, most, max(len(each.states) for each in shown))

    def __call__(self, layout: Array, feel: Feel) -> Iterator[Move]:
        changed, since, rise = 0, 0, 0.0
        for _ in range(2 * self.steps // _CARRIED_OUT):
            state = feel()
            memory = np.array([[changed, since, rise]])
            seen = _features(layout, state[None], memory, self.changes)
            signal = (seen[0] - self.centre) / self.spread
            for weight, bias in self.layers[:-1]:
                signal = np.maximum(weight @ signal + bias, 0)
            chunk = (self.layers[-1][0] @ signal + self.layers[-1][1]).reshape(_AHEAD, -1)
            due = np.flatnonzero(chunk[:_CARRIED_OUT, -1] > 0.5)[:1]
            count = int(due[0]) + 1 if len(due) else _CARRIED_OUT
            states = state + chunk[:count, :-1] * _STEP / _SCALE
            changed, since = (changed + 1, 0) if len(due) else (changed, since + count)
            rise = np.diff([state[2], *states[:, 2]])[-1]
            yield states, bool(len(due))
            if changed and changed >= self.changes:
                return


def _examples(shown: Shown, most: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """States beside a demonstration, each with the steps that follow it up to the next change."""
    states, places = shown.states, np.arange(len(shown.states))
    changed = np.searchsorted(shown.changes, places, side="right")
    until = np.array([*shown.changes, len(states) - 1])[changed, None]
    ahead = np.minimum(places[:, None] + np.arange(1, _AHEAD + 1), until)
    off = rng.normal(size=states.shape) * rng.uniform(0, 2 * _NOISE, (len(states), 1)) / _SCALE
    fading = np.maximum(1 - np.arange(1, _AHEAD + 1) / _CARRIED_OUT, 0)[:, None]
    moves = (states[ahead] + (fading - 1) * off[:, None] - states[:, None]) * _SCALE / _STEP
    is_due = np.isin(ahead, shown.changes)[..., None].astype(float)
    since = (places - np.array([0, *shown.changes])[changed]) * rng.uniform(0.6, 1.6)
    rise = np.diff(states[:, 2], prepend=states[0, 2])
    inputs = _features(shown.layout, states + off, np.column_stack([changed, since, rise]), most)
    return inputs, np.concatenate([moves, is_due], axis=2).reshape(len(states), -1)


def _fit(inputs: Array, outputs: Array) -> list[tuple[Array, Array]]:
    import torch

    given, wanted = torch.tensor(inputs).float(), torch.tensor(outputs).float()
    with torch.random.fork_rng():
        torch.manual_seed(0)
        sizes = inputs.shape[1], _WIDTH, _WIDTH, outputs.shape[1]
        a, b, c = layers = [torch.nn.Linear(*each) for each in itertools.pairwise(sizes)]
        network = torch.nn.Sequential(a, torch.nn.ReLU(), b, torch.nn.ReLU(), c)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, _ROUNDS)
        for batch in torch.randint(len(inputs), (_ROUNDS, _BATCH)):
            optimiser.zero_grad()
            torch.nn.functional.smooth_l1_loss(network(given[batch]), wanted[batch]).backward()
            optimiser.step()
            schedule.step()
    return [(each.weight.detach().numpy(), each.bias.detach().numpy()) for each in layers]
