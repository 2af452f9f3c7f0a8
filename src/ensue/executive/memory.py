"""What the executive knows beyond any one task, kept in step with the journal."""

import contextlib

from ensue.executive.journal import Journal, Memory
from ensue.model.domain import OBSERVED
from ensue.planning.operators import State
from ensue.state.belief import Belief
from ensue.state.task import TaskError
from ensue.state.variables import Key, Variable


class LongTerm:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._saved = memory = journal.recall()
        self._history = {each.key: each for each in memory.history}
        self.lids = dict(memory.lids)
        """Whether each container was open when that was last known, and since when."""
        self.paused = memory.paused
        """Why the robot must hold still, until someone resumes it; empty if it need not."""

    @property
    def history(self) -> State:
        return {key: each.value for key, each in self._history.items() if each.value is not None}

    def remember(self, changes: State, belief: Belief) -> None:
        """Keep those changes that no sensor shows."""
        for key, value in changes.items():
            if key[0] not in OBSERVED:
                self._history[key] = Variable(*key, value, _born(key, belief))

    def forget_vanished(self, belief: Belief, lost_too: bool) -> None:
        """Whatever takes a vanished object's id later may well be another object."""
        gone = {(track.id,) for track in belief.objects if track.lost and lost_too}
        self._history = {
            key: each
            for key, each in self._history.items()
            if key[1] not in gone and each.observed == _born(key, belief)
        }

    def pause(self, reason: str) -> None:
        """The first reason stands. A pause holds even if it cannot be stored."""
        self.paused = self.paused or reason
        with contextlib.suppress(TaskError):
            self.save()

    def resume(self) -> None:
        self.paused = ""
        with contextlib.suppress(TaskError):
            self.save()

    def save(self) -> None:
        memory = Memory(tuple(self._history.values()), dict(self.lids), self.paused)
        if memory != self._saved:
            self.journal.keep(memory)
            self._saved = memory


def _born(key: Key, belief: Belief) -> float:
    track = belief.tracks.get(key[1][0])
    return track.first_seen if track else 0.0
