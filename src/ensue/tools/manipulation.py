"""The arm's tools, gathered for the manipulation node."""

from collections.abc import Callable
from functools import partial

from ensue.model import plugins
from ensue.model.domain import TOOLS
from ensue.model.repertoire import Repertoire
from ensue.model.site import Site
from ensue.model.taught import TOOL
from ensue.motion.arm import ArmPlanner
from ensue.state.belief import Belief, Body
from ensue.state.calls import Fault, ToolCall, ToolError
from ensue.tools.arm import Arm
from ensue.tools.contact import let_go_of_dragged
from ensue.tools.drivers import ArmDriver, Watcher
from ensue.tools.lids import close_lid, let_go, open_lid
from ensue.tools.own_policies import OwnPolicies
from ensue.tools.pick import pick
from ensue.tools.place import place
from ensue.tools.postures import look, stow
from ensue.tools.runner import Steps, ToolRunner
from ensue.tools.taught import taught

_TOOLS: dict[str, Callable[[Arm, ToolCall], Steps[None]]] = {
    "pick": pick,
    "place": place,
    "open": open_lid,
    "close": close_lid,
    "look": look,
    "stow": stow,
}
_NOT_PLANNED = (Fault.NO_GRASP, Fault.NO_PLACEMENT, Fault.NO_PATH)
_PASSING = 3
"""For how many seconds what is unrecognised is given the chance to be a hand that goes away."""


def _plugged_in(site: Site) -> dict[str, Callable[[Arm, ToolCall], Steps[None]]]:
    """Only those that the domain's skills name are imported."""
    foreign = {skill.tool or name for name, skill in site.domain.skills.items()} - set(TOOLS)
    installed = plugins.installed("tools") if foreign else []
    return {name: plugins.load("tools", name) for name in installed if name in foreign}


class Manipulation(ToolRunner):
    def __init__(
        self,
        planner: ArmPlanner,
        site: Site,
        driver: ArmDriver,
        guard: Watcher,
        repertoire: Repertoire,
        policies: OwnPolicies,
        fallback: bool = True,
    ) -> None:
        self.arm = Arm(planner, site, driver, guard, fallback)
        self._repertoire = repertoire
        own = _plugged_in(site) | _TOOLS | {TOOL: partial(taught, repertoire, policies)}
        tools = {name: partial(self._use, tool) for name, tool in own.items()}
        super().__init__(self.arm.senses, tools)

    def step(self, now: float, belief: Belief, body: Body | None) -> None:
        self.arm.scene.clutter = belief.clutter
        super().step(now, belief, body)

    def _use(self, tool: Callable[[Arm, ToolCall], Steps[None]], call: ToolCall) -> Steps[None]:
        self.arm.planner.refusal = ""
        try:
            yield from let_go(self.arm, call)
            if call.name != TOOL and self.senses.belief.held:
                yield from let_go_of_dragged(self.arm, self._repertoire.taught(self.senses.filed))
            yield from tool(self.arm, call)
        except ToolError as error:
            if error.outcome.code not in _NOT_PLANNED:
                raise
            yield from self._explain(error)

    def _explain(self, error: ToolError) -> Steps[None]:
        senses, causes = self.senses, [str(error), self.arm.planner.refusal]
        if crowded := len(senses.belief.clutter):
            for _ in range(_PASSING):
                yield from senses.wait(1.0)
                yield from senses.glance()
                if len(senses.belief.clutter) < 0.8 * crowded:
                    raise ToolError(Fault.SCENE_CHANGED, "what was in the way has gone")
            causes.append("unrecognised depth may be in the way")
        raise ToolError(error.outcome.code, "; ".join(filter(None, causes)))
