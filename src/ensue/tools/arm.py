"""The arm as the tools use it: a planner that knows the believed scene, and a mover."""

from collections.abc import Collection, Iterator

from ensue.model.regions import Region
from ensue.model.site import Site
from ensue.motion.arm import ArmPlanner, Path
from ensue.motion.surroundings import Load, obstacles
from ensue.state.geometry import Array, Box
from ensue.tools.drivers import ArmDriver, Watcher
from ensue.tools.foresight import Foresight
from ensue.tools.mover import Mover
from ensue.tools.runner import Senses

MARGINS = (0.008, 0.002)
"""The room kept round obstacles: the first if any plan allows it, else the second."""
_BERTHS = (0.024, 0.01, 0.0)
"""Further room for fast moves, the most that both ends of the move allow."""


class Arm:
    def __init__(
        self,
        planner: ArmPlanner,
        site: Site,
        driver: ArmDriver,
        guard: Watcher,
        fallback: bool = True,
    ) -> None:
        self.planner, self.scene = planner, planner.scene
        self.robot, self.rng = planner.scene.robot, planner.rng
        self.fallback = fallback
        """Whether a tool may try another grasp, spot or path when its first fails."""
        self.foresight: Foresight | None = None
        """The world model, if the tools are to consult it."""
        self.senses = Senses(site)
        self.mover = Mover(self.scene, self.senses, driver, guard)

    @property
    def site(self) -> Site:
        return self.senses.site

    def options[T](self, candidates: Iterator[T]) -> Iterator[T]:
        """All the candidates, or the first alone if falling back is turned off."""
        for candidate in candidates:
            yield candidate
            if not self.fallback:
                return

    @property
    def regions(self) -> dict[str, Region]:
        return self.site.regions_with(self.senses.belief.objects)

    def held(self) -> Load | None:
        belief = self.senses.belief
        return Load.of(belief, belief.held, self.senses.body.tcp) if belief.held else None

    def obstacles(self, margin: float, without: Collection[str] = ()) -> list[Box]:
        return obstacles(self.site, self.senses.belief, margin, without) + self.site.zones

    def reach(
        self, goal: Array, gap: float, load: Load | None = None, start: Array | None = None
    ) -> list[Path] | None:
        """Paths to a posture, by default from the present one: out of contact, then across."""
        body = self.senses.body
        start = body.joints if start is None else start
        around = self.obstacles(MARGINS[-1], load.ids if load else ())
        carried = load.boxes if load else ()
        self.scene.arrange(body.base, gap, around, carried)
        is_free = self.planner.is_clear([start])
        way_out = None if is_free else self.planner.escape(start)
        start = way_out[-1] if way_out else start
        for berth in _BERTHS:
            self.scene.arrange(body.base, gap, around, carried, berth)
            ends_free = self.scene.is_free(start) and self.scene.is_free(goal)
            if ends_free and (path := self.planner.connect(start, goal, load is not None)):
                return [way_out, path] if way_out else [path]
        return None
