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

FORMAT = 2
_APPLICATION = int.from_bytes(b"Ensu")
_FORMAT_1 = f"""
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
"""
_FORMAT_2 = """
CREATE TABLE records (task TEXT PRIMARY KEY, configuration TEXT, kept INTEGER);
CREATE INDEX kept ON records (task) WHERE kept;
CREATE TABLE plans (task TEXT, plan TEXT);
CREATE INDEX plans_by_task ON plans (task);
CREATE TABLE changes (task TEXT, stamp REAL, variables TEXT);
CREATE INDEX changes_by_task ON changes (task);
CREATE TABLE frames (
    task TEXT, bytes INTEGER, stamp REAL, camera TEXT, width INTEGER, height INTEGER,
    marks TEXT, jpeg BLOB
);
CREATE INDEX frames_by_task ON frames (task, bytes);
"""
_ADDED = (_FORMAT_1, _FORMAT_2)
"""What each format adds to the one before."""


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

    def __init__(self, path: Path | None = None, read_only: bool = False) -> None:
        """An older format is brought up to date. A reader changes nothing, and makes no file."""
        self.path = path
        with self.reported():
            if path and read_only:
                in_use = Path(f"{path.resolve()}-wal").exists()
                address = f"{path.resolve().as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"
                self._db = sqlite3.connect(address, timeout=1.0, uri=True)
            else:
                self._db = sqlite3.connect(path or ":memory:", timeout=1.0)
            found = self._format()
            lacking = "".join(_ADDED[found:])
            if read_only and not found:
                raise sqlite3.DatabaseError("it is empty")
            if read_only:
                self._db.executescript(lacking.replace("CREATE TABLE", "CREATE TEMP TABLE"))
                return
            if (damage := self._value("PRAGMA quick_check(1)")) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({' '.join(damage.split())})")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if lacking:
                self._db.executescript(f"BEGIN; {lacking} PRAGMA user_version = {FORMAT}; COMMIT;")

    def _format(self) -> int:
        """0 for an empty file."""
        if not self._value("SELECT count(*) FROM sqlite_master"):
            return 0
        if self._value("PRAGMA application_id") != _APPLICATION:
            raise sqlite3.DatabaseError("it is some other program's database")
        if not 1 <= (found := self._value("PRAGMA user_version")) <= FORMAT:
            raise sqlite3.DatabaseError(f"it has format {found}, and this release {FORMAT}")
        return found

    @contextlib.contextmanager
    def reported(self) -> Iterator[None]:
        """Turns what goes wrong with the file into a ``TaskError`` that names it."""
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError) as error:
            message = f"the journal {self.path} cannot be used, and is left as it is: {error}"
            raise TaskError(ErrorCode.JOURNAL_FAILED, message) from None

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _write(self, statement: str, *values: object) -> None:
        with self.reported(), self._db:
            self._db.execute(statement, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reported():
            return self._db.execute(query, values).fetchall()

    def jot(self, *writes: tuple[str, Sequence[object]]) -> None:
        """Run statements with their values, all or none, and do not wait for the disk."""
        with self.reported():
            self._db.execute("PRAGMA synchronous = NORMAL")
            try:
                with self._db:
                    for statement, values in writes:
                        self._db.execute(statement, values)
            finally:
                self._db.execute("PRAGMA synchronous = FULL")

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
        with self.reported(), self._db:
            self._db.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

    def end(self, result: Result) -> None:
        self._write("UPDATE tasks SET result = ? WHERE id = ?", dumps(result), result.task_id)

    def unfinished(self) -> str | None:
        with self.reported():
            return self._value("SELECT id FROM tasks WHERE result IS NULL")

    def entry(self, task_id: str) -> Entry | None:
        query = "SELECT began, task, meaning, result FROM tasks WHERE id = ?"
        with self.reported():
            if not (row := self._db.execute(query, (task_id,)).fetchone()):
                return None
            began, task, meaning, result = row
            stages = self._value("SELECT max(stage) FROM attempts WHERE task = ?", task_id) or 0
            ending = result and loads(result, Result)
            return Entry(task_id, began, loads(task, Task), loads(meaning, Meaning), stages, ending)

    def events(self, task_id: str) -> list[Event]:
        query = "SELECT event FROM events WHERE task = ? ORDER BY rowid"
        with self.reported():
            return [loads(text, Event) for (text,) in self._db.execute(query, (task_id,))]

    def recall(self) -> Memory:
        with self.reported():
            return loads(self._value("SELECT memory FROM memory") or "{}", Memory)

    def keep(self, memory: Memory) -> None:
        self._write("REPLACE INTO memory VALUES (0, ?)", dumps(memory))

    def edges(self, stage: str, fault: str) -> dict[str, tuple[int, int]]:
        """How often each remedy has been tried for a fault, and how often it has worked."""
        query = "SELECT remedy, tried, worked FROM edges WHERE stage = ? AND fault = ?"
        with self.reported():
            rows = self._db.execute(query, (stage, fault))
            return {remedy: (tried, worked) for remedy, tried, worked in rows}

    def count(self, stage: str, fault: str, remedy: str, worked: bool) -> None:
        self._write(
            "INSERT INTO edges VALUES (?, ?, ?, 1, ?) "
            "ON CONFLICT DO UPDATE SET tried = tried + 1, worked = worked + excluded.worked",
            *(stage, fault, remedy, int(worked)),
        )
