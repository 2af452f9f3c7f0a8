"""Keeps the planning engine warm in a process of its own."""

import json
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from ensue.planning.operators import Operator, State, holds
from ensue.planning.pddl import Encoding
from ensue.state.calls import ToolCall
from ensue.state.variables import Condition


class Engine:
    """Greedy best-first search with the FF heuristic. It is bounded by states, so it repeats."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process = self._spawn()

    @property
    def pid(self) -> int:
        return self._process.pid

    @staticmethod
    def _spawn() -> "subprocess.Popen[str]":
        program = [sys.executable, "-P", str(Path(__file__).with_name("mimir_program.py"))]
        return subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def solve(
        self,
        operators: Sequence[Operator],
        state: State,
        goal: Sequence[Condition],
        max_states: int,
    ) -> list[ToolCall] | None:
        if all(holds(condition, state) for condition in goal):
            return []
        encoding = Encoding(operators, state, goal)
        with self._lock:
            if self._process.poll() is not None:
                self._process = self._spawn()
            assert self._process.stdin and self._process.stdout
            query = json.dumps([encoding.domain, encoding.problem, max_states])
            print(query, file=self._process.stdin, flush=True)
            answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError("the planning engine has died")
        names = json.loads(answer)
        return names and [operators[int(name[1:].partition("_")[0])].call for name in names]

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
