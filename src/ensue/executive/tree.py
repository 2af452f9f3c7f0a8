"""A task graph as a py_trees tree. No tick ever blocks."""

from collections.abc import Callable
from functools import partial

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

from ensue.executive.context import StageError
from ensue.executive.stages import Stages
from ensue.planning.graph import TaskGraph
from ensue.state.calls import ToolCall
from ensue.tools.runner import Steps


class _Step(Behaviour):
    """Advances a generator once a tick. Interrupting it closes the generator, stopping its tool."""

    def __init__(self, name: str, begin: Callable[[], Steps[None]]) -> None:
        super().__init__(name)
        self._begin = begin
        self._steps: Steps[None] | None = None
        self.error: StageError | None = None

    def initialise(self) -> None:
        self._steps = self._begin()

    def update(self) -> Status:
        assert self._steps
        try:
            next(self._steps)
        except StopIteration:
            return Status.SUCCESS
        except StageError as error:
            self.error, self.feedback_message = error, str(error)
            return Status.FAILURE
        return Status.RUNNING

    def terminate(self, new_status: Status) -> None:
        if self._steps:
            self._steps.close()


class _Holds(Behaviour):
    def __init__(self, name: str, test: Callable[[], bool]) -> None:
        super().__init__(name)
        self._test = test

    def update(self) -> Status:
        return Status.SUCCESS if self._test() else Status.FAILURE


class BundleTree:
    """One bundle of a task graph. Each stage is: done already, or else check, act and verify."""

    def __init__(
        self,
        graph: TaskGraph,
        first: int,
        stages: Stages,
        parameters: Callable[[ToolCall], dict[str, float]],
    ) -> None:
        self._first = first
        self.stop = graph.bundle(first).stop
        """The place in the graph of the stage after this bundle."""
        self.root = Sequence("bundle", memory=True)
        for index in range(first, self.stop):
            call = graph.stages[index]
            call = call.having(**parameters(call), **_destination(graph, index))
            steps = [
                _Step("needs", partial(stages.prepare, call)),
                _Step("tool", partial(_unless_needless, stages, call)),
            ]
            done = _Holds("done already", partial(stages.is_needless, call))
            self.root.add_child(Selector(str(call), True, [done, Sequence("do", True, steps)]))

    def tick(self) -> Status:
        self.root.tick_once()
        return self.root.status

    def interrupt(self) -> None:
        self.root.stop(Status.INVALID)

    @property
    def cursor(self) -> int:
        """The place in the graph of the first stage that has not succeeded."""
        return self._first + sum(child.status == Status.SUCCESS for child in self.root.children)

    @property
    def error(self) -> StageError:
        errors = (each.error for each in self.root.iterate() if isinstance(each, _Step))
        return next(filter(None, errors))


def _unless_needless(stages: Stages, call: ToolCall) -> Steps[None]:
    """Getting ready may have done the work, as when driving up to a region shows all of it."""
    if not stages.is_needless(call):
        yield from stages.act(call)
        yield from stages.conclude()


def _destination(graph: TaskGraph, index: int) -> dict[str, str]:
    """Where the stage that relies on this one's grasp will take the object."""
    for link in graph.links:
        takes_over = link.provider == index and link.condition.name == "held"
        if takes_over and link.consumer in graph.bundle(index):
            return {"destination": graph.stages[link.consumer].args[-1]}
    return {}
