"""Short forms of the trials on the ROS graph: kills, a cut link, task after task, and reactions."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from watching import Joints

from ensue.bench import endurance, reaction
from ensue.cli import bench
from ensue.cli.main import parser
from ensue.ros import graph
from ensue.state.events import Kind

pytestmark = [pytest.mark.live, pytest.mark.gazebo]

CUES = {
    "navigation": "navigate(grill)",
    "perception": "open(grill)",
    "manipulation": "place(raw_meat#1, grill)",
    "planner": "cook(grill)",
    "state_estimator": "place(raw_meat#1, plate#1)",
    "verifier": "pick(plate#1)",
}
"""The stage in which each node is killed, in the order in which the task comes to them."""


class InTheirStages:
    """Each kill falls half a simulated second into its stage, however fast the machine is."""

    def __init__(self, cues):
        self.stages, self.joints = list(cues.values()), None

    def __call__(self, live, ordeal):
        self.joints = self.joints or Joints(live.client.node, live)
        cue = Kind.STAGE_STARTED, self.stages[len(ordeal.kills)]
        return lambda: any(
            (event.kind, str(event.action)) == cue and self.joints.now > event.stamp + 0.5
            for event in ordeal.told
        )


def test_a_task_is_finished_though_two_nodes_are_killed(errand, tmp_path):
    cues = {"planner": "pick(sugar#1)", "manipulation": "place(sugar#1, box_lid)"}
    ordeal = endurance.survive(errand, 0, list(cues), tmp_path, InTheirStages(cues))
    assert (ordeal.finished, ordeal.lost, ordeal.drops) == (True, 0, 0), ordeal.message
    assert ordeal.kills == list(cues)


@pytest.mark.soak
def test_a_steak_is_cooked_once_and_served_though_every_node_is_killed(tmp_path):
    ordeal = endurance.survive("RG0", 0, list(CUES), tmp_path, InTheirStages(CUES))
    assert (ordeal.finished, ordeal.lost, ordeal.drops) == (True, 0, 0), ordeal.message
    assert sorted(ordeal.kills) == sorted(graph.NODES)


@pytest.fixture
def one_can(scene_file):
    return scene_file("spam spam table", layout="workcell", robot="ur5")


def test_the_arm_halts_when_the_link_to_the_planner_is_cut_and_then_finishes(one_can, tmp_path):
    script = Path(__file__).with_name("partition.py")
    command = ["unshare", "-rn", sys.executable, script, one_can, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    assert any("planner is silent" in event for event in report["events"]), report
    assert 0 < report["share_of_the_cut_moving"] < 0.6
    assert report["success"]


@pytest.mark.soak
def test_tasks_in_a_row_leave_the_nodes_as_they_were(one_can, tmp_path):
    figures = endurance.marathon(5, 0, tmp_path, lambda _: None, one_can, "box_lid")
    assert figures["tasks_done"].value == 5
    assert figures["memory_growth_mb"].value < 50


@pytest.mark.soak
def test_every_change_in_the_reaction_suite_is_answered(tmp_path, monkeypatch):
    monkeypatch.setattr(reaction, "PACE", 3.0)  # That each is answered is tested, not how soon.
    options = parser().parse_args(["bench", "reaction", "--trials=1", f"--output={tmp_path}"])
    done, report = bench.main(options)
    figures = report["figures"]
    assert done, report
    assert all(figures[f"{name}_p95_ms"] > 0 for name in ("stop", "recover", "replan"))
    assert figures["kill_standstill_samples"] == 1
