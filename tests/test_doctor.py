"""``ensue doctor``, ``ensue tool`` and preflight: real processes, beside drivers with faults."""

import json
import math
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import yaml
from control_msgs.action import FollowJointTrajectory, ParallelGripperCommand
from geometry_msgs.msg import Twist, TwistStamped
from helpers import ENSUE, ensue
from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rclpy.action import ActionServer
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, JointState, LaserScan
from std_msgs.msg import Bool, Header
from tf2_msgs.msg import TFMessage

from ensue.bench.in_gazebo import live_graph
from ensue.model import files, urdf
from ensue.motion.collisions import CollisionScene
from ensue.ros import graph
from ensue.ros.convert import to_image, to_matrix, to_time, to_transform
from ensue.ros.transforms import STATIC
from ensue.ros.visitor import Visitor
from ensue.state import geometry

pytestmark = pytest.mark.live

LABELS = "--segmenter", "labels"
EMBEDDED = ["--arm-planner", "embedded"]


def robot_file(path, name, changes):
    """A built-in robot's file, with new values under dotted keys."""
    original = files.locate("robot", name)
    content = yaml.safe_load(original.read_text())
    for key in ("urdf", "srdf"):
        content[key] = [str(urdf.resolve(each, original)) for each in content[key]]
    for key, value in changes.items():
        *way, last = key.split(".")
        entry = content
        for part in way:
            entry = entry.setdefault(part, {})
        entry[last] = value
    path.write_text(yaml.safe_dump(content))
    return path


def start(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(list(map(str, command)), text=True, **pipes)


def doctor(robot, site, *options):
    return start(*ENSUE, "doctor", "--robot", robot, "--site", site, "--json", *options)


def preflight(robot, patience, navigator="embedded"):
    values = {"robot": robot, "patience": float(patience), "navigator": navigator}
    values["segmenter"] = "labels"
    options = [word for name, value in values.items() for word in ("-p", f"{name}:={value}")]
    return start(sys.executable, "-m", "ensue.ros.nodes.preflight", "--ros-args", *options)


def finish(live, process):
    """The status and both outputs. The test's own drivers publish meanwhile."""
    try:
        assert live.wait(lambda: process.poll() is not None, 90)
    finally:
        process.kill()
        output, errors = process.communicate()
    assert "Traceback" not in errors, errors
    return process.returncode, output, errors


def diagnosis(live, process):
    """The doctor's status, and by status what it says under each check and subject."""
    status, output, errors = finish(live, process)
    assert output, errors
    found = {each: {} for each in ("ok", "unchecked", "warning", "failed")}
    for each in json.loads(output)["checks"]:
        assert each["advice"] or each["status"] in ("ok", "unchecked")
        said = f"{each['message']} -> {each['advice']}"
        found[each["status"]][each["check"], each["subject"]] = said
    return status, found


def assert_says(found, expected):
    for key, words in expected.items():
        assert re.search(words, found.get(key, "")), (key, found)


# A mobile robot's drivers, played by the test.


@pytest.fixture
def empty(tmp_path):
    with live_graph([], tmp_path) as live:
        yield live


@pytest.fixture
def drivers(empty, robot, request):
    """Every name is right. The data is not, and Nav2 has not been activated."""
    node, scene, stow = empty.client.node, CollisionScene(robot), np.array(robot.arm.stow)
    commands = []
    for kind, part in ((FollowJointTrajectory, robot.arm), (ParallelGripperCommand, robot.gripper)):
        request.addfinalizer(ActionServer(node, kind, part.action, commands.append).destroy)
    inactive = GetState.Response(current_state=State(id=2, label="inactive"))
    node.create_service(GetState, "bt_navigator/get_state", lambda *_: inactive)
    node.create_subscription(TwistStamped, "cmd_vel", commands.append, 1)
    nav2 = Visitor("controller_server")
    request.addfinalizer(nav2.close)
    nav2.node.create_publisher(Twist, "cmd_vel", 1)

    pairs = urdf.joint_links(robot.description()).values()
    links = {child: (parent, scene.between(stow, parent, child)) for parent, child in pairs}
    links["panda_link3"][1][0, 3] += 0.02
    links[robot.root] = "odom", np.eye(4)
    fixed = [to_transform(pose, parent, child, 0.0) for child, (parent, pose) in links.items()]
    node.create_publisher(TFMessage, "tf_static", STATIC).publish(TFMessage(transforms=fixed))
    node.create_publisher(TFMessage, "tf", 1)

    def send(topic, message, frame="", rate=20, delay=0.0):
        publisher = node.create_publisher(type(message), topic, qos_profile_sensor_data)

        def publish():
            if hasattr(message, "header"):
                message.header = Header(frame_id=frame, stamp=to_time(time.time() - delay))
            publisher.publish(message)

        node.create_timer(1 / rate, publish)

    def image(value, encoding, width=32):
        return to_image(np.full((24, width), value), encoding)

    names = [*robot.joints, "panda_finger_joint1", "left_wheel_joint"]
    send("joint_states", JointState(name=names, position=[*stow, 0.04, 0.5]))
    send("scan", LaserScan(), "lidar", delay=1.5)
    send("emergency_stop", Bool(data=True))
    info = CameraInfo(width=32, height=24, k=[20.0, 0, 16, 0, 20, 12, 0, 0, 1])
    head, wrist = (each.frame for each in robot.cameras.values())
    send("head/depth/image_raw", image(1200, "32FC1"), head, delay=-1.0)
    send("head/depth/camera_info", CameraInfo(), head)
    send("head/labels/image_raw", image(0, "16UC1", 16), head)
    send("wrist/depth/image_raw", image(400, "16UC1"), wrist)
    send("wrist/depth/camera_info", CameraInfo(width=32, height=24, k=info.k, d=[0.2]), wrist)
    send("wrist/labels/image_raw", image(0, "16UC1"), wrist)
    send("guard/depth/image_raw", image(1.2, "32FC1", 48), head, rate=5)
    send("guard/depth/camera_info", info, head)
    for camera, frame in (("head", head), ("wrist", wrist)):  # The doctor would wait for them.
        send(f"{camera}/color/image_raw", to_image(np.zeros((24, 32, 3)), "rgb8"), frame)
    yield
    assert commands == []


def test_each_fault_in_the_data_is_found_and_none_ends_a_launch(empty, drivers):
    launch = preflight("mobile_panda", 60, "nav2")
    status, found = diagnosis(empty, doctor("mobile_panda", "kitchen", *EMBEDDED, *LABELS))
    assert status == 1
    failures = {
        ("qos", "topics.joint_states"): "Best effort publisher",
        ("rate", "guard.depth"): r"Hz \(at least 10\)",
        ("age", "topics.scan"): r"1\.\d+ s old",
        ("age", "cameras.head.depth"): "in the future -> synchronise",
        ("depth", "cameras.head.depth"): "32FC1 in metres",
        ("info", "cameras.head.info"): "empty -> calibrate",
        ("info", "guard.info"): "for 32 x 24, but the depth is 48 x 24",
        ("labels", "cameras.head.labels"): "16 x 24",
        ("labels", "cameras.wrist.labels"): "stamp",
        ("kinematics", "urdf"): "panda_link3 20 mm",
        ("interlock", "interlocks.emergency_stop"): "tripped",
        ("navigation", "frames.map"): "not localised",
        ("navigation", "navigate_to_pose"): "start Nav2",
        ("navigation", "bt_navigator"): "inactive",
        ("navigation", "topics.cmd_vel"): "enable_stamped_cmd_vel to true",
    }
    assert_says(found["failed"], failures)
    assert {subject for check, subject in found["failed"] if check == "qos"} == {
        "topics.joint_states"
    }
    assert_says(found["warning"], {("info", "cameras.wrist.info"): "rectified"})
    assert_says(found["ok"], {("depth", "cameras.wrist.depth"): "median of 0.4 m"})

    status, _, log = finish(empty, launch)
    assert status == 0
    assert re.search("WARN.*not localised yet", log)


def test_a_rival_localiser_and_the_wrong_kind_of_velocity_are_found(empty, drivers, tmp_path):
    localiser = empty.client.node.create_publisher(TFMessage, "tf_static", STATIC)
    localiser.publish(TFMessage(transforms=[to_transform(np.eye(4), "world", "odom", 0.0)]))
    changes = {"base.stamped": False, "cameras.wrist.on_arm": False, "parked.left_wheel_joint": 0}
    path = robot_file(tmp_path / "robot.yaml", "mobile_panda", changes)
    _, found = diagnosis(
        empty, doctor(path, "kitchen", *EMBEDDED, *LABELS, "--navigator", "embedded")
    )
    failures = {
        ("posture", "parked.left_wheel_joint"): "set parked.left_wheel_joint to 0.500",
        ("type", "base.stamped"): "set base.stamped to true",
        ("frame", "frames.map"): "'map'.*world",
        ("navigation", "frames.map"): "Ensue publishes .* itself",
        ("kinematics", "cameras.wrist.on_arm"): "to true",
    }
    assert_says(found["failed"], failures)


def test_with_nothing_up_each_gives_up_and_says_so(empty):
    tool = start(*ENSUE, "tool", "navigate", "table", "--namespace", "left", "--json")
    launch = preflight("ur5", 1)
    status, found = diagnosis(empty, doctor("ur5", "workcell", *EMBEDDED))
    assert (status, list(found["failed"])) == (1, [("topic", "robot")])
    status, _, log = finish(empty, launch)
    assert (status, "ROS_DOMAIN_ID" in log) == (graph.REFUSED, True)
    status, output, _ = finish(empty, tool)
    assert (status, json.loads(output)["code"]) == (1, "unavailable")
    assert "/left/navigation/run_tool is not up" in output


@pytest.mark.parametrize(
    ("words", "cause"), [(["speed="], "NAME=VALUE"), (["--namespace", "a b"], "--namespace")]
)
def test_bad_input_is_one_message(empty, words, cause):
    done = ensue("tool", "stow", *words)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


# The UR5 in Gazebo.


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cell")
    unused = "planner", graph.WORLD_MODEL
    processes = [p for p in graph.simulation("ur5", folder, speed=1.0) if p.name not in unused]
    with live_graph(processes, folder) as live:
        live.joints = []
        live.client.node.create_subscription(
            JointState, "joint_states", lambda state: live.joints.append(state.position), 1
        )
        beats, nodes = live.client.pulses.latest, set(graph.NODES) & set(live.supervisor.children)
        assert live.wait(lambda: len(live.joints) > 25 and nodes <= set(beats), 120)
        assert live.wait(lambda: not beats["verifier"].trouble, 120)
        yield live


@pytest.fixture(scope="module")
def hand_in_view(cell):
    status, output, _ = finish(cell, start(*ENSUE, "tool", "look", "table", "attempt=1", "--json"))
    assert (status, json.loads(output)["ok"]) == (0, True), output


def test_a_sound_robot_passes_and_is_not_moved(cell):
    cell.joints.clear()
    launch = preflight("ur5", 600)
    status, found = diagnosis(cell, doctor("ur5", "workcell", *EMBEDDED))
    assert (status, found["failed"]) == (0, {})
    assert ("topic", "interlocks.emergency_stop") in found["warning"]
    assert {("table", "cameras.overhead"), ("hand", "cameras.wrist")} < set(found["ok"])
    assert_says(found["unchecked"], {("hand", "cameras.overhead"): "ensue tool look"})
    assert finish(cell, launch)[0] == 0
    assert np.ptp(cell.joints, axis=0).max() < 0.005


def test_a_wrong_name_is_named_with_the_nearest_that_exists(cell, tmp_path):
    slips = {
        "cameras.wrist.depth": "wrist/depth/image",
        "cameras.overhead.frame": "overhead_optical",
        "arm.controller": "joint_trajectory_controler",
        "gripper.joints": ["tcp_joint"],
        "interlocks.guard_door": {"topic": "door"},
    }
    interface = {"gripper.interface": "parallel_gripper_command"}
    tool = start(*ENSUE, "tool", "juggle")
    hopeful = preflight(robot_file(tmp_path / "slips.yaml", "ur5", slips), 9)
    certain = preflight(path := robot_file(tmp_path / "all.yaml", "ur5", slips | interface), 600)
    status, found = diagnosis(cell, doctor(path, "workcell", *EMBEDDED))
    failures = {
        ("topic", "cameras.wrist.depth"): "/wrist/depth/image,.* are: /wrist/depth/image_raw,",
        ("frame", "cameras.overhead.frame"): "'overhead_optical'.* are: overhead_camera_optical,",
        ("action", "arm.controller"): "controler/.* are: /joint_trajectory_controller/",
        ("joint", "gripper.joints"): "tcp_joint.*left_finger_joint",
        ("topic", "interlocks.guard_door"): "/door",
        ("type", "gripper.interface"): "set gripper.interface to gripper_command",
    }
    assert (status, set(found["failed"])) == (1, set(failures))
    assert_says(found["failed"], failures)
    for launch, words in (
        (hopeful, "are: /wrist/depth/image_raw,"),
        (certain, "gripper.interface"),
    ):
        status, _, log = finish(cell, launch)
        assert (status, log.count("\n")) == (graph.REFUSED, 1), log
        assert words in log
    status, _, errors = finish(cell, tool)
    assert (status, "no tool 'juggle' among: pick" in errors) == (2, True), errors


def test_a_mount_that_is_off_by_2_cm_or_2_degrees_is_measured(cell, hand_in_view, tmp_path):
    node, heard = cell.client.node, []
    node.create_subscription(TFMessage, "tf_static", heard.append, STATIC)
    assert cell.wait(lambda: heard, 20)
    errors = {
        "overhead_camera_optical": geometry.pose(x=0.02),
        "wrist_camera_optical": geometry.pitched(math.radians(2)),
    }
    wrong = [
        to_transform(
            to_matrix(each.transform.translation, each.transform.rotation)
            @ errors.get(each.child_frame_id, np.eye(4)),
            each.header.frame_id,
            each.child_frame_id,
            0.0,
        )
        for each in heard[0].transforms
    ]
    node.create_publisher(TFMessage, "miscalibrated", STATIC).publish(TFMessage(transforms=wrong))
    path = robot_file(tmp_path / "robot.yaml", "ur5", {"topics.tf_static": "miscalibrated"})
    status, found = diagnosis(cell, doctor(path, "workcell", *EMBEDDED))
    failures = {
        ("hand", "cameras.overhead"): "hand (1[89]|2[0-2]) mm .* mount of overhead_camera_optical",
        ("table", "cameras.wrist"): r"by (1\.9|2\.[01]) degrees .* mount of wrist_camera_optical",
    }
    assert (status, set(found["failed"])) == (1, set(failures))
    assert_says(found["failed"], failures)


def test_ctrl_c_stops_a_tool_before_the_command_ends(cell, hand_in_view):
    before, tool = np.array(cell.joints[-1]), start(*ENSUE, "tool", "stow", "speed=0.1")
    assert cell.wait(lambda: np.abs(cell.joints[-1] - before).max() > 0.02, 60)
    tool.send_signal(signal.SIGINT)
    status, output, _ = finish(cell, tool)
    assert (status, "stow: cancelled" in output) == (130, True), output
    cell.joints.clear()
    assert cell.wait(lambda: len(cell.joints) > 15, 30)
    assert np.ptp(cell.joints, axis=0).max() < 0.005
    assert np.abs(cell.joints[-1] - before).max() < 0.5, "it is still far from stowed"
