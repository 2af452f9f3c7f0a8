"""The peer for task planning: Fast Downward's ``lama-first``, through unified-planning."""

from unified_planning.io import PDDLReader
from unified_planning.shortcuts import OneshotPlanner, get_environment

from ensue.bench.speed.clock import timed
from ensue.bench.speed.recorded import Errand
from ensue.planning.operators import Need
from ensue.planning.pddl import Encoding
from ensue.planning.relevance import relevant
from ensue.state.calls import ToolCall

_PATIENCE = 60.0
_OPTIONS = {"fast_downward_translate_options": ["--invariant-generation-max-candidates", "0"]}
"""Its search for invariants takes seconds on a ground problem, and gains it nothing."""


class _WithoutAxioms(Encoding):
    """unified-planning has no derived predicates."""

    REQUIREMENTS = ":strips :conditional-effects :disjunctive-preconditions"

    def _need(self, need: Need) -> str:
        return f"(or {' '.join(self._ways(need))})" if need.when else super()._need(need)


def solve(errand: Errand) -> tuple[list[ToolCall] | None, float]:
    """A plan, and the seconds that ``solve`` took. Narrowing and stating the problem are free."""
    get_environment().credits_stream = None
    operators = relevant(errand.situation, errand.state, errand.goal, ())
    encoding = _WithoutAxioms(operators, errand.state, errand.goal)
    problem = PDDLReader().parse_problem_string(encoding.domain, encoding.problem)
    with OneshotPlanner(name="fast-downward", params=_OPTIONS) as planner:
        result, seconds = timed(lambda: planner.solve(problem, timeout=_PATIENCE))
    if result.plan is None:
        return None, seconds
    return [operators[int(each.action.name[1:])].call for each in result.plan.actions], seconds
