"""``ensue record``, in MuJoCo and beside a camera and an arm of the test's own."""

import json
import signal
import subprocess
import sys
import threading

import pytest
import yaml
from recordings import LEFT
from test_live_camera import Camera

from ensue.bench.in_gazebo import live_graph
from ensue.cli import record
from ensue.cli.main import parser
from ensue.model import files
from ensue.model.files import InputError
from ensue.model.robot import load_robot
from ensue.ros.bag import open_bag
from ensue.ros.takes import read_takes, usual_segmenter
from ensue.sim.scene import load_scene

OVERHEAD = load_robot("ur5").cameras["overhead"].model_dump(include={"depth", "info", "color"})


def run(*arguments):
    return record.main(parser().parse_args(["record", *map(str, arguments)]))


def test_a_simulated_take_is_put_after_those_that_are_there(tmp_path):
    (tmp_path / "take-002").mkdir()
    succeeded, report = run(tmp_path, "--scene", "button", "--takes", 1)
    (told,) = json.loads(json.dumps(report))["takes"]
    assert (succeeded, told["shows"]) == (True, ["pushes the button"])
    assert (told["path"], told["seed"], told["succeeded"]) == (str(tmp_path / "take-003"), 2, True)
    scene = load_scene("button")
    (take,) = read_takes(
        [tmp_path], scene.robot, scene.site, usual_segmenter([tmp_path], scene.robot)
    )
    assert take.simulated
    assert next(iter(take.frames())).labels.any()


def test_a_take_in_which_the_demonstrator_failed_is_not_usable(tmp_path):
    scene = yaml.safe_load(files.locate("scene", "button").read_text())
    scene["expect"]["button"]["slid"] = 0.05
    (tmp_path / "deep.yaml").write_text(yaml.safe_dump(scene))
    succeeded, report = run(tmp_path / "takes", "--scene", tmp_path / "deep.yaml", "--takes", 1)
    assert (succeeded, report["usable"]) == (False, 0)
    assert "the demonstrator failed (button" in report["takes"][0]["cause"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give --robot and --site"),
        ("--scene pot --robot ur5", "--robot: not with --scene"),
        ("--robot ur5 --site workcell --sim gazebo", "--sim: only with --scene"),
        ("--robot ur5 --site workcell --json", "--json: give --duration too"),
        ("--scene K1", "K1 has no 'demonstration'"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_made(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        run(tmp_path / "takes", *arguments.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.live
def test_enter_starts_and_ends_a_take_and_ctrl_c_leaves_a_whole_bag(tmp_path, robot_file):
    robot = robot_file("ur5", cameras={"wrist": {"frame": "lens"} | OVERHEAD})
    command = [sys.executable, "-m", "ensue.cli.main", "record", tmp_path / "takes"]
    command += ["--robot", robot, "--site", "workcell"]
    with live_graph([], tmp_path) as live:
        node, said = live.client.node, []
        Camera(node, LEFT)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(command, **pipes) as child:
            threading.Thread(target=lambda: said.extend(iter(child.stdout.readline, ""))).start()
            try:
                child.stdin.write("\n\n\n")
                assert live.wait(lambda: "".join(said).count("Recording") == 2, 120), said
                spoken = node.get_publisher_names_and_types_by_node("ensue_record", "/")
                child.send_signal(signal.SIGINT)
                assert live.wait(lambda: child.poll() == 130 and "is kept" in said[-1], 60), said
            finally:
                child.kill()
    assert {name for name, _ in spoken} <= {"/rosout", "/parameter_events"}
    assert "take-001 is not usable: it " in "".join(said)
    with open_bag(tmp_path / "takes" / "take-002") as bag:
        assert bag.notes["ensue.simulated"] == "false"
        assert bag.first("/tf_static").transforms[0].child_frame_id == "lens"
