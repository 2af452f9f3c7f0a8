"""The plan and how far it has got, as an onlooker follows them from the events."""

import re
from collections.abc import Sequence

from ensue.state.events import Event, Kind

_CALL = re.compile(r"[^\s,(]+(?:\([^)]*\))?")
_ENDINGS = (Kind.STAGE_INTERRUPTED, Kind.FAILURE, Kind.DISTURBANCE)


class Outline:
    def __init__(self) -> None:
        self.stages: list[str] = []
        self.done = 0
        """How many of the stages lie behind."""
        self.running = ""
        """A stage of the plan, or one that is run on demand, such as ``stow``."""
        self.goals: dict[str, str] = {}
        """For each object, the region or the tray where it is to end."""

    def hear(self, event: Event) -> None:
        call = str(event.action)
        if event.kind is Kind.PLAN:
            steps = event.message.rpartition(" => ")[2]
            self.stages, self.done = _CALL.findall(steps.removeprefix("nothing to do")), 0
            places = (
                each for each in event.conditions if (each.name, each.relation) == ("at", "=")
            )
            self.goals = {each.args[0]: str(each.target) for each in places}
        elif event.kind is Kind.STAGE_STARTED:
            self.running, self.done = call, self._place_of(call)
        elif event.kind is Kind.STAGE_DONE:
            self.running = ""
            self.done += self.stages[self.done : self.done + 1] == [call]
        elif event.kind in _ENDINGS and call == self.running:
            self.running = ""

    def _place_of(self, call: str) -> int:
        """The next such stage; or else the last one, which a recovery has gone back to."""
        places = [index for index, stage in enumerate(self.stages) if stage == call]
        return next((each for each in places if each >= self.done), max(places, default=self.done))

    def lines(self) -> list[str]:
        """``[x]`` marks what is done, and ``>>>`` what is running."""
        lines = [f"[{'x' if n < self.done else '_'}] {each}" for n, each in enumerate(self.stages)]
        if self.running:
            planned = self.stages[self.done : self.done + 1] == [self.running]
            lines[self.done : self.done + planned] = [f">>> {self.running}"]
        return lines

    def tree(self, bundles: Sequence[range], running: str) -> list[str]:
        """As the behaviour trees have it: bundles, their stages, and any that is run on demand."""
        lines = []
        for number, bundle in enumerate(bundles, 1):
            lines.append(f"{self._mark(bundle, running)} bundle {number}")
            for place in (each for each in bundle if each < len(self.stages)):
                stage = self.stages[place]
                lines.append(f"    {self._mark(range(place, place + 1), running)} {stage}")
                if place == self.done and running not in ("", stage):
                    lines.append(f"        >>> {running}")
        return lines + [f">>> {running}"] * bool(running and self.done >= len(self.stages))

    def _mark(self, places: range, running: str) -> str:
        if places.stop <= self.done:
            return "[x]"
        return ">>>" if running and self.done in places else "[_]"
