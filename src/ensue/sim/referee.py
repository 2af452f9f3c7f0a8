"""Stands between a simulated world and the agent. It hears the agent, and tells it nothing."""

from dataclasses import replace

import numpy as np

from ensue.sim.disturbances import Disturber, World
from ensue.sim.judge import Judge, Judgement
from ensue.sim.scene import Scene
from ensue.state.belief import Belief
from ensue.state.events import Event

_PERIOD = 0.12
"""Simulated seconds between the judge's looks at the world."""


class Referee:
    def __init__(self, scene: Scene, world: World, seed: int) -> None:
        self.names: dict[str, str] = {}
        """The scene's name for each of the agent's object ids."""
        self._world = world
        self._judge = Judge(scene, world.truth())
        self._disturber = Disturber(scene, world, self._judge, np.random.default_rng([seed, 2]))
        self._watched = 0.0

    def step(self, now: float) -> None:
        if now >= self._watched + _PERIOD - 1e-6:
            self._watched = now
            self._judge.watch(self._world.truth())
            self._disturber.step(now)

    @property
    def fired(self) -> list[dict[str, str]]:
        return self._disturber.fired

    def identify(self, belief: Belief) -> None:
        for track in belief.objects:
            if track.id not in self.names:
                name = self._judge.name_of(track.kind, track.shape.centre)
                self.names[track.id] = name or track.id

    def hear(self, event: Event) -> None:
        self._disturber.hear(event, [self.names.get(arg, arg) for arg in event.action.args])

    def verdict(self) -> Judgement:
        self._judge.watch(self._world.truth())
        return replace(self._judge.verdict(), disturbances_fired=self.fired)
