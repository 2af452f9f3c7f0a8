"""Short forms of the trials on the ROS graph: kills, a cut link, task after task, and reactions."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ensue_json

from ensue.bench import endurance
from ensue.ros import graph

pytestmark = pytest.mark.live


def test_a_steak_is_cooked_once_and_served_though_every_node_is_killed(tmp_path):
    ordeal = endurance.survive("RG0", 0, list(graph.NODES), tmp_path)
    assert ordeal.kills == list(graph.NODES)
    assert (ordeal.finished, ordeal.lost, ordeal.drops) == (True, 0, 0), ordeal.message


def test_the_arm_halts_when_the_link_to_the_planner_is_cut_and_then_finishes(tmp_path):
    script = Path(__file__).with_name("partition.py")
    command = ["unshare", "-rn", sys.executable, script, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    assert any("planner is silent" in event for event in report["events"]), report
    assert 0 < report["share_of_the_cut_moving"] < 0.6
    assert report["success"]


def test_tasks_in_a_row_leave_the_nodes_as_they_were(tmp_path):
    figures = endurance.marathon(5, 0, tmp_path, lambda _: None)
    assert figures["tasks_done"].value == 5
    assert figures["memory_growth_mb"].value < 50


def test_every_change_in_the_reaction_suite_is_answered(tmp_path):
    status, report = ensue_json("bench", "reaction", "--trials", 1, "--output", tmp_path)
    figures = report["figures"]
    assert status == 0, report
    assert all(figures[f"{name}_p95_ms"] > 0 for name in ("stop", "recover", "replan"))
    assert figures["kill_standstill_samples"] == 1
