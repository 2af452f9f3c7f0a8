"""The executive's record in SQLite: tasks, their events and attempts, and what it has learned."""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ensue.planning.goals import Meaning
from ensue.state.belief import Belief
from ensue.state.calls import ToolCall
from ensue.state.events import Event
from ensue.state.stored import dumps, loads
from ensue.state.task import ErrorCode, Result, Task, TaskError
from ensue.state.variables import Variable

FORMAT = 1
_APPLICATION = int.from_bytes(b"Ensu")
_SCHEMA = f"""
BEGIN;
CREATE TABLE tasks (id TEXT PRIMARY KEY, began REAL, task TEXT, meaning TEXT, result TEXT);
CREATE INDEX unfinished ON tasks (id) WHERE result IS NULL;
CREATE TABLE events (task TEXT, stage INTEGER, event TEXT);
CREATE INDEX events_by_task ON events (task);
CREATE TABLE attempts (task TEXT, stage INTEGER, call TEXT, belief TEXT, PRIMARY KEY (task, stage));
CREATE TABLE memory (id INTEGER PRIMARY KEY, memory TEXT);
CREATE TABLE edges (
    stage TEXT, fault TEXT, remedy TEXT, tried INTEGER, worked INTEGER,
    PRIMARY KEY (stage, fault, remedy)
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class Memory:
    """What outlasts a task, and the planner too."""

    history: tuple[Variable, ...] = ()
    """The variables that no sensor shows. Each is dated by when its object was first seen."""
    lids: dict[str, tuple[bool, float]] = field(default_factory=dict)
    paused: str = ""


@dataclass(frozen=True)
class Entry:
    id: str
    began: float
    task: Task
    meaning: Meaning
    stages: int
    result: Result | None


class Journal:
    """Each write is on the disk when it returns. With no path, nothing outlives the process."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        with self._reported():
            self._db = sqlite3.connect(path or ":memory:", timeout=1.0)
            tables = self._value("SELECT count(*) FROM sqlite_master")
            if tables and self._value("PRAGMA application_id") != _APPLICATION:
                raise sqlite3.DatabaseError("it is some other program's database")
            if tables and (found := self._value("PRAGMA user_version")) != FORMAT:
                raise sqlite3.DatabaseError(f"it has format {found}, and this release {FORMAT}")
            if (damage := self._value("PRAGMA quick_check(1)")) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({' '.join(damage.split())})")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if not tables:
                self._db.executescript(_SCHEMA)

    @contextlib.contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError) as error:
            message = f"the journal {self._path} cannot be used, and is left as it is: {error}"
            raise TaskError(ErrorCode.JOURNAL_FAILED, message) from None

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _write(self, statement: str, *values: object) -> None:
        with self._reported(), self._db:
            self._db.execute(statement, values)

    def close(self) -> None:
        self._db.close()

    def begin(self, task_id: str, began: float, task: Task) -> None:
        row = task_id, began, dumps(task), dumps(Meaning())
        self._write("INSERT INTO tasks VALUES (?, ?, ?, ?, NULL)", *row)

    def reopen(self, task_id: str, began: float, task: Task, meaning: Meaning) -> None:
        """Go on with a task whose question has been answered."""
        statement = "UPDATE tasks SET began = ?, task = ?, meaning = ?, result = NULL WHERE id = ?"
        self._write(statement, began, dumps(task), dumps(meaning), task_id)

    def mean(self, task_id: str, meaning: Meaning) -> None:
        self._write("UPDATE tasks SET meaning = ? WHERE id = ?", dumps(meaning), task_id)

    def attempt(self, task_id: str, stage: int, call: ToolCall, belief: Belief) -> None:
        """How it went is in the events of the same stage."""
        row = task_id, stage, dumps(call), dumps(belief)
        self._write("INSERT INTO attempts VALUES (?, ?, ?, ?)", *row)

    def append(self, task_id: str, events: Sequence[Event]) -> None:
        rows = [(task_id, event.stage, dumps(event)) for event in events]
        with self._reported(), self._db:
            self._db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

    def end(self, result: Result) -> None:
        self._write("UPDATE tasks SET result = ? WHERE id = ?", dumps(result), result.task_id)

    def unfinished(self) -> str | None:
        with self._reported():
            return self._value("SELECT id FROM tasks WHERE result IS NULL")

    def entry(self, task_id: str) -> Entry | None:
        query = "SELECT began, task, meaning, result FROM tasks WHERE id = ?"
        with self._reported():
            if not (row := self._db.execute(query, (task_id,)).fetchone()):
                return None
            began, task, meaning, result = row
            stages = self._value("SELECT max(stage) FROM attempts WHERE task = ?", task_id) or 0
            ending = result and loads(result, Result)
            return Entry(task_id, began, loads(task, Task), loads(meaning, Meaning), stages, ending)

    def events(self, task_id: str) -> list[Event]:
        query = "SELECT event FROM events WHERE task = ? ORDER BY rowid"
        with self._reported():
            return [loads(text, Event) for (text,) in self._db.execute(query, (task_id,))]

    def recall(self) -> Memory:
        with self._reported():
            return loads(self._value("SELECT memory FROM memory") or "{}", Memory)

    def keep(self, memory: Memory) -> None:
        self._write("REPLACE INTO memory VALUES (0, ?)", dumps(memory))

    def edges(self, stage: str, fault: str) -> dict[str, tuple[int, int]]:
        """How often each remedy has been tried for a fault, and how often it has worked."""
        query = "SELECT remedy, tried, worked FROM edges WHERE stage = ? AND fault = ?"
        with self._reported():
            rows = self._db.execute(query, (stage, fault))
            return {remedy: (tried, worked) for remedy, tried, worked in rows}

    def count(self, stage: str, fault: str, remedy: str, worked: bool) -> None:
        self._write(
            "INSERT INTO edges VALUES (?, ?, ?, 1, ?) "
            "ON CONFLICT DO UPDATE SET tried = tried + 1, worked = worked + excluded.worked",
            *(stage, fault, remedy, int(worked)),
        )
