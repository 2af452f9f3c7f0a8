"""The arm's tools, gathered for the manipulation node."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ensue.model.robot import Robot
from ensue.model.site import Site
from ensue.state.calls import ToolCall
from ensue.tools.arm import Arm
from ensue.tools.drivers import ArmDriver, Watcher
from ensue.tools.lids import close_lid, let_go, open_lid
from ensue.tools.pick import pick
from ensue.tools.place import place
from ensue.tools.postures import look, stow
from ensue.tools.runner import Steps, ToolRunner

_TOOLS = {
    "pick": pick,
    "place": place,
    "open": open_lid,
    "close": close_lid,
    "look": look,
    "stow": stow,
}


class Manipulation(ToolRunner):
    def __init__(
        self,
        robot: Robot,
        site: Site,
        driver: ArmDriver,
        guard: Watcher,
        rng: np.random.Generator,
        fallback: bool = True,
    ) -> None:
        self.arm = Arm(robot, site, driver, guard, rng, fallback)
        tools = {name: partial(self._use, tool) for name, tool in _TOOLS.items()}
        super().__init__(self.arm.senses, tools)

    def _use(self, tool: Callable[[Arm, ToolCall], Steps[None]], call: ToolCall) -> Steps[None]:
        yield from let_go(self.arm, call)
        yield from tool(self.arm, call)
