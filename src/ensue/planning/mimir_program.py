"""The Mimir planning engine as a program of its own, which answers one PDDL problem per line.

Mimir is under the GPL. Ensue exchanges PDDL text with this program and never loads it.
"""

import json
import os
import signal
import sys

import pymimir
from pymimir.advanced import search


def solve(domain: str, problem: str, max_states: int) -> list[str] | None:
    task = pymimir.Problem(pymimir.Domain(domain), problem, "grounded")
    options = search.GBFSEagerOptions()
    options.max_num_states = max_states
    heuristic = pymimir.FFHeuristic(task)._advanced_heuristic
    plan = search.find_solution_gbfs_eager(task._search_context, heuristic, options).plan
    return None if plan is None else [step.get_action().get_name() for step in plan.get_actions()]


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends when its input does.
    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Mimir narrates its work.
        for line in sys.stdin:
            print(json.dumps(solve(*json.loads(line))), file=answers)


if __name__ == "__main__":
    serve()
