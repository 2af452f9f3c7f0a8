"""The journal's tables that only a report reads, and the quota on the whole journal."""

from collections.abc import Sequence
from dataclasses import dataclass

from ensue.executive.journal import Journal
from ensue.perception.key_frames import KeyFrame, Mark
from ensue.planning.graph import Link
from ensue.state.calls import ToolCall
from ensue.state.stored import dumps, loads
from ensue.state.variables import Variable

QUOTA_MB = 250
_FOR_FRAMES = 0.5
"""The share of the quota that key frames may take."""
_AT_A_TIME = 20
"""The most tasks that are dropped in one go, so that the planner is not held up."""
_TABLES = ("events", "attempts", "plans", "changes", "frames", "records")
_KEPT = "(SELECT task FROM records WHERE kept)"


@dataclass(frozen=True)
class Adopted:
    """A plan, from the time at which the robot took it on."""

    stamp: float
    stages: tuple[ToolCall, ...]
    links: tuple[Link, ...]
    """With those to the goal, which is one past the last stage."""


@dataclass(frozen=True)
class Still:
    """A key frame as it is stored, less its JPEG."""

    number: int
    stamp: float
    camera: str
    size: tuple[int, int]
    marks: tuple[Mark, ...]


class Archive:
    """Its writes do not wait for the disk: a power cut may cost a report its last seconds."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal

    def describe(self, task_id: str, configuration: dict[str, str]) -> None:
        """A task that is resumed keeps the configuration with which it began."""
        statement = "INSERT OR IGNORE INTO records VALUES (?, ?, 0)"
        self.journal.jot((statement, (task_id, dumps(configuration))))

    def add_plan(self, task_id: str, plan: Adopted) -> None:
        self.journal.jot(("INSERT INTO plans VALUES (?, ?)", (task_id, dumps(plan))))

    def add_changes(self, task_id: str, stamp: float, changed: Sequence[Variable]) -> None:
        self.journal.jot(("INSERT INTO changes VALUES (?, ?, ?)", (task_id, stamp, dumps(changed))))

    def add_frame(self, task_id: str, frame: KeyFrame, marks: Sequence[Mark], quota: int) -> None:
        """The oldest frames make room for it. The quota is in bytes."""
        row = task_id, len(frame.jpeg), frame.stamp, frame.camera, frame.width, frame.height
        statement = "INSERT INTO frames VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self.journal.jot((statement, (*row, dumps(marks), frame.jpeg)))
        while self._frame_bytes(kept=False) > _FOR_FRAMES * quota:
            oldest = f"SELECT rowid FROM frames WHERE task NOT IN {_KEPT} ORDER BY rowid LIMIT 8"
            self.journal.jot((f"DELETE FROM frames WHERE rowid IN ({oldest})", ()))

    def _frame_bytes(self, kept: bool) -> float:
        query = f"SELECT total(bytes) FROM frames WHERE task {'' if kept else 'NOT'} IN {_KEPT}"
        return self.journal.rows(query)[0][0]

    def trim(self, quota: int, latest: str) -> None:
        """Drop the oldest tasks that are over and done with, while the journal is too large."""
        used = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        spare = (
            f"SELECT id FROM tasks WHERE result IS NOT NULL AND id != ? AND id NOT IN {_KEPT} "
            "AND json_extract(meaning, '$.question') IS NULL ORDER BY rowid LIMIT ?"
        )
        limit = quota + self._frame_bytes(kept=True)
        for task in self.journal.rows(spare, latest, _AT_A_TIME):
            if self.journal.rows(used)[0][0] <= limit:
                return
            parts = [(f"DELETE FROM {table} WHERE task = ?", task) for table in _TABLES]
            self.journal.jot(*parts, ("DELETE FROM tasks WHERE id = ?", task))

    def keep(self, task_id: str, kept: bool) -> None:
        """Put a task out of the quota's reach, or back within it."""
        self.describe(task_id, {})
        self.journal.jot(("UPDATE records SET kept = ? WHERE task = ?", (kept, task_id)))

    def tasks(self, most: int) -> list[str]:
        """The latest first."""
        query = "SELECT id FROM tasks ORDER BY rowid DESC LIMIT ?"
        return [each for (each,) in self.journal.rows(query, most)]

    def configuration(self, task_id: str) -> dict[str, str]:
        rows = self.journal.rows("SELECT configuration FROM records WHERE task = ?", task_id)
        return loads(rows[0][0], dict[str, str]) if rows else {}

    def plans(self, task_id: str) -> list[Adopted]:
        rows = self.journal.rows("SELECT plan FROM plans WHERE task = ? ORDER BY rowid", task_id)
        return [loads(text, Adopted) for (text,) in rows]

    def calls(self, task_id: str) -> dict[int, ToolCall]:
        """Each stage's, with the parameters that it was given."""
        rows = self.journal.rows("SELECT stage, call FROM attempts WHERE task = ?", task_id)
        return {stage: loads(text, ToolCall) for stage, text in rows}

    def changes(self, task_id: str) -> list[tuple[float, Variable]]:
        query = "SELECT stamp, variables FROM changes WHERE task = ? ORDER BY rowid"
        rows = self.journal.rows(query, task_id)
        return [(stamp, each) for stamp, text in rows for each in loads(text, list[Variable])]

    def stills(self, task_id: str) -> list[Still]:
        query = "SELECT rowid, stamp, camera, width, height, marks FROM frames WHERE task = ?"
        return [
            Still(number, stamp, camera, (width, height), loads(marks, tuple[Mark, ...]))
            for number, stamp, camera, width, height, marks in self.journal.rows(query, task_id)
        ]

    def jpeg(self, still: Still) -> bytes:
        """Empty if the quota has just taken it."""
        rows = self.journal.rows("SELECT jpeg FROM frames WHERE rowid = ?", still.number)
        return rows[0][0] if rows else b""
