"""What RViz is given to draw."""

import math
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from ensue_ros import msg
from helpers import ENSUE
from visualization_msgs.msg import Marker, MarkerArray
from watching import LONG

from ensue.bench.in_gazebo import live_graph
from ensue.bench.in_mujoco import run_trial
from ensue.bench.trial import Trial
from ensue.executive.outline import Outline
from ensue.model import files
from ensue.ros import graph
from ensue.ros.convert import encode
from ensue.ros.node import EVERY, LATCHED
from ensue.state.belief import Belief, Lid, Shift, Track
from ensue.state.calls import ToolCall
from ensue.state.events import Event, Kind
from ensue.state.geometry import Prism
from ensue.state.intent import Intent
from ensue.state.variables import Condition

SHAPE = Prism(np.array([[0.6, -0.2], [0.66, -0.2], [0.66, -0.14], [0.6, -0.14]]), 0.72, 0.8)
MUG = Track("mug#1", "mug", SHAPE, True, 0.003, "table", False, 0.0, 0.0)


class Viewer:
    """Keeps markers as RViz does, on the topics that the shipped configuration shows."""

    def __init__(self, node):
        self.shown = {}
        config = yaml.safe_load((Path(__file__).parents[1] / "config/ensue.rviz").read_text())
        for display in config["Visualization Manager"]["Displays"]:
            if display["Class"].endswith("/MarkerArray"):
                topic = display["Topic"]["Value"]
                node.create_subscription(MarkerArray, topic, self._keeper(topic), LATCHED)

    def _keeper(self, topic):
        kept = self.shown[topic] = {}

        def keep(array):
            for marker in array.markers:
                if marker.action == Marker.DELETEALL:
                    kept.clear()
                else:
                    kept[marker.ns, marker.id] = marker

        return keep

    def __getitem__(self, group):
        return [m for kept in self.shown.values() for m in kept.values() if m.ns == group]


def test_the_outline_follows_a_real_task(scene_file):
    record = run_trial(Trial(scene_file("s spam table"), request="put the spam in the cupboard"))
    outline, pictures = Outline(), []
    for event in record.events:
        outline.hear(event)
        pictures.append(outline.lines())
    assert ["[x] pick(spam#1)", ">>> navigate(cupboard)", "[_] place(spam#1, cupboard)"] in [
        lines[-3:] for lines in pictures
    ]
    assert [">>> pick(spam#1)", "[_] place(spam#1, cupboard)"] in [each[-2:] for each in pictures]
    assert all(line.startswith("[x]") for line in pictures[-1])
    assert outline.goals == {"spam#1": "cupboard"}


@pytest.mark.live
def test_the_node_draws_what_is_believed_while_somebody_looks(tmp_path):
    process = graph.Process("markers", {"site": "kitchen", "robot": "mobile_panda"})
    with live_graph([process], tmp_path) as live:
        node = live.client.node
        states = node.create_publisher(msg.Belief, "state", LATCHED)
        intents = node.create_publisher(msg.Intent, "intent", LATCHED)
        events = node.create_publisher(msg.Event, "events", EVERY)
        assert live.wait(events.get_subscription_count, LONG)
        lids, shifts = (Lid("box", math.pi / 2, 1.0),), (Shift("box", 0.0, 0.1, 0.0, 0.0),)
        belief = Belief(1.0, 0.0, (MUG,), lids, (), shifts, np.array([[0.5, 0.0, 0.9]]))
        states.publish(encode(belief, msg.Belief))
        intent = Intent(
            1.0, np.arange(18.0).reshape(6, 3), (0, 0, 0, 2, 2, 2), (), belief.clutter, 0
        )
        intents.publish(encode(intent, msg.Intent))
        goal, plan = Condition("at", ("mug#1",), "box"), "new => pick(mug#1), place(mug#1, box)"
        for event in (
            Event(1.0, Kind.PLAN, "planner", plan, conditions=(goal,)),
            Event(1.0, Kind.STAGE_STARTED, "planner", "", 1, ToolCall("pick", ("mug#1",))),
        ):
            events.publish(encode(event, msg.Event))
        live.client.spin(0.6)
        assert intents.get_subscription_count() == 0

        viewer = Viewer(node)
        assert live.wait(lambda: viewer["path"] and viewer["goals"] and viewer["clutter"], LONG)
        assert live.wait(lambda: any(m.pose.position.z > 1.1 for m in viewer["containers"]), LONG)
        assert live.wait(lambda: any(">>>" in each.text for each in viewer["stages"]), LONG)
        handle, end = viewer["containers"][-1].pose.position, viewer["goals"][0].points[1]
        assert (handle.y, end.y) == pytest.approx((0.43, 0.43))
        assert [each.text for each in viewer["ids"]] == ["mug#1"]
        assert viewer["stages"][0].text == ">>>pick(mug#1)\n[_]place(mug#1,box)"
        assert [point.x for point in viewer["path"][-1].points] == [6, 15]

        later = replace(belief, stamp=4.0, objects=(), clutter=np.empty((0, 3)))
        states.publish(encode(later, msg.Belief))
        stale = "objects", "ids", "clutter", "goals", "path"
        assert live.wait(lambda: not any(viewer[group] for group in stale), LONG)


@pytest.mark.live
def test_the_preview_follows_the_file_through_a_faulty_save(tmp_path):
    text = files.locate("site", "workcell").read_text()
    (path := tmp_path / "cell.yaml").write_text(text)
    command = [*ENSUE, "site", "preview", "--robot", "ur5", "--site", path]

    def save(content):
        (draft := tmp_path / "draft").write_text(content)
        draft.replace(path)

    with (
        live_graph([], tmp_path) as live,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as preview,
    ):
        try:
            viewer = Viewer(live.client.node)
            assert live.wait(lambda: len(viewer["furniture"]) == 2, LONG)
            save(text.replace("margin: 0.5", "margn: 0.5"))
            assert any("did you mean 'margin'" in line for line in preview.stdout)
            save(text + "keep_out: {vase: {centre: [0, -1, 0], size: [0.1, 0.1, 1]}}\n")
            assert live.wait(lambda: viewer["keep_out"], LONG)
            assert "vase" in [each.text for each in viewer["names"]]
        finally:
            preview.send_signal(signal.SIGINT)
    assert preview.returncode == 0
