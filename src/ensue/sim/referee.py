"""Stands between a simulated world and the judge. It hears the agent, and tells it nothing."""

from typing import Protocol

import numpy as np

from ensue.sim.judge import Judge, Judgement, Truth
from ensue.sim.scene import Scene
from ensue.state.belief import Belief
from ensue.state.events import Event

_PERIOD = 0.12
"""Simulated seconds between the judge's looks at the world."""


class World(Protocol):
    def truth(self) -> Truth: ...


class Referee:
    def __init__(self, scene: Scene, world: World, rng: np.random.Generator) -> None:
        self.names: dict[str, str] = {}
        """The scene's name for each of the agent's object ids."""
        self._world = world
        self._judge = Judge(scene, world.truth())
        self._watched = 0.0

    def step(self, now: float) -> None:
        if now >= self._watched + _PERIOD - 1e-6:
            self._watched = now
            self._judge.watch(self._world.truth())

    def identify(self, belief: Belief) -> None:
        for track in belief.objects:
            if track.id not in self.names:
                self.names[track.id] = (
                    self._judge.name_of(track.kind, track.shape.centre) or track.id
                )

    def hear(self, event: Event) -> None:
        pass

    def verdict(self) -> Judgement:
        self._judge.watch(self._world.truth())
        return self._judge.verdict()
