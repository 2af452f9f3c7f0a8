"""A room with any number of objects in it, as one camera above would report them."""

import math
from collections import Counter

import numpy as np

from ensue.bench.speed.recorded import Errand
from ensue.model import files
from ensue.model.domain import load_domain
from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.perception.estimator import Estimator
from ensue.planning.goals import Goal
from ensue.planning.situation import Situation
from ensue.sim import solids
from ensue.state import geometry
from ensue.state.belief import Body, Detection, Observation
from ensue.state.geometry import View
from ensue.state.task import Clause

KINDS = ("mug", "soup_can", "spam", "sugar", "apple", "phone", "raw_meat", "cooked_meat")
_SLOT, _PITCH, _HEIGHT = 0.14, 0.95, 0.75
_EYE = geometry.pose(0.0, 0.0, _HEIGHT + 2.0) @ geometry.pitched(math.pi)
_VIEW = View(_EYE, (150.0, 150.0, 160.0, 120.0), np.full((240, 320), 2.0, np.float32))


class Storeroom:
    """A shelf for each kind and a spare table, with the objects strewn over them all.

    Each shelf has ``slack`` slots more than its own kind needs.
    """

    def __init__(self, count: int, slack: int, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        kinds = [*KINDS, *rng.choice(KINDS, count - len(KINDS)).tolist()]
        room = {f"{kind}_shelf": n + slack for kind, n in Counter(kinds).items()} | {"table": 12}
        regions = {
            name: {
                "centre": [_PITCH * (n // 3 - 1), _PITCH * (n % 3 - 1), _HEIGHT],
                "size": [_SLOT * math.ceil(slots / 6), _SLOT * min(slots, 6)],
                "rows": [len(row) for row in np.array_split(range(slots), math.ceil(slots / 6))],
                "station": name,
                "properties": ["spare"] * (name == "table"),
            }
            for n, (name, slots) in enumerate(room.items())
        }
        content = {"domain": load_domain("kitchen"), "regions": regions}
        content["stations"] = {name: [3, n, 0] for n, name in enumerate(regions)}
        self.site = files.validate(Site, content, "the storeroom")
        slots = [slot.pose for each in self.site.regions.values() for slot in each.slots]
        points = {kind: solids.surface_points(self.site.domain.kinds[kind]) for kind in KINDS}
        taken = rng.choice(len(slots), count, replace=False)
        self._objects = [
            (
                kind,
                solids.prism(points[kind], slots[at] @ geometry.pose(yaw=rng.uniform(-0.2, 0.2))),
            )
            for kind, at in zip(kinds, taken, strict=True)
        ]

    def frame(self, robot: Robot, now: float) -> tuple[Body, Observation]:
        """As a segmenter that can err reports it, with each outline up to a millimetre out."""
        body = Body(now, np.eye(4), np.eye(4), np.array(robot.arm.stow), 0.08)
        errors = (geometry.pose(*self._rng.uniform(-1e-3, 1e-3, 2)) for _ in self._objects)
        detections = tuple(
            Detection(kind, shape.moved(error), True, 0.003)
            for (kind, shape), error in zip(self._objects, errors, strict=True)
        )
        return body, Observation(now, next(iter(robot.cameras)), _VIEW, detections, exact=False)

    def watched(self, robot: Robot) -> Estimator:
        """An estimator that has found every object, by time 3."""
        estimator = Estimator(robot, self.site)
        for now in (1.0, 2.0, 3.0):
            body, observation = self.frame(robot, now)
            estimator.feel(body, squeezing=False)
            estimator.see(observation)
        return estimator

    def errand(self, robot: Robot) -> Errand:
        """Put everything on the shelf for its kind."""
        situation = Situation(self.site, self.watched(robot).belief())
        goal = Goal(tuple(Clause(kind, f"{kind}_shelf") for kind in KINDS), self.site)
        return Errand(situation, situation.state, goal.wanted(situation).conditions)
