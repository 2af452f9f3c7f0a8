"""The messages: the same as upstream's where they must be, and as the core's types elsewhere."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from ensue_ros import msg
from ensue_ros.action import RunTask
from geometry_msgs.msg import Point, Quaternion
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image

from ensue.bench.in_mujoco import Simulation
from ensue.bench.trial import Trial
from ensue.ros.convert import decode, encode
from ensue.ros.plain import depth_of, to_matrix
from ensue.state import geometry
from ensue.state.belief import Belief
from ensue.state.task import Clause, ErrorCode, Progress, Task
from ensue.state.variables import Parameter

JAZZY = {
    "tf2_msgs/msg/TFMessage": "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087",
    "control_msgs/action/FollowJointTrajectory": (
        "738ebcb7a2d7cfa42f9f1001cc99ce3a4383d1cfe508015d9be8485e4b1c66f6"
    ),
    "vision_msgs/msg/Detection2DArray": (
        "214274120007f4a683866481336b70310268cfa107aebe9d594a6acf75bda968"
    ),
}


def over_the_wire(value, message_type):
    return decode(
        deserialize_message(serialize_message(encode(value, message_type)), message_type),
        type(value),
    )


@pytest.mark.parametrize("name", JAZZY)
def test_stand_in_types_have_jazzy_s_hashes(name):
    candidates = (
        Path(each, "share", f"{name}.json") for each in os.environ["AMENT_PREFIX_PATH"].split(":")
    )
    hashes = json.loads(next(filter(Path.exists, candidates)).read_text())["type_hashes"]
    assert {each["type_name"]: each["hash_string"] for each in hashes}[
        name
    ] == f"RIHS01_{JAZZY[name]}"


def test_the_action_s_error_codes_are_the_core_s():
    declared = {
        name: getattr(RunTask.Result, name)
        for name in dir(type(RunTask.Result))
        if name.isupper() and name[0] != "_"
    }
    assert declared == {code.name: code.value for code in ErrorCode}


def test_a_task_survives_the_wire():
    task = Task(
        "",
        (Clause("meat", True, "cooked", "some", 2, ("spam",), (Parameter("at", "table"),)),),
        "ada",
        1.5,
    )
    assert over_the_wire(task, RunTask.Goal) == task


def test_the_belief_and_the_progress_survive_the_wire():
    with Simulation(Trial("G2")) as simulation:
        simulation.begin(simulation.scene.request)
        progress = Progress(
            "1", events=tuple(event for _ in range(5) for event in simulation.step())
        )
        belief = simulation.agent.belief
    assert progress.events
    assert over_the_wire(progress, RunTask.Feedback) == progress
    copy: Belief = over_the_wire(belief, msg.Belief)
    assert (copy.variables, copy.lids) == (belief.variables, belief.lids)
    for track, original in zip(copy.objects, belief.objects, strict=True):
        assert (track.id, track.region) == (original.id, original.region)
        assert np.allclose(track.shape.outline, original.shape.outline, atol=1e-6)


def test_depth_in_millimetres_with_padded_rows_reads_as_metres():
    rows = np.array([[1500, 0, 9], [250, 2000, 9]], ">u2")
    image = Image(height=2, width=2, encoding="16UC1", is_bigendian=1, step=6, data=rows.tobytes())
    assert np.allclose(depth_of(image), [[1.5, np.nan], [0.25, 2.0]], equal_nan=True)


def test_a_quaternion_of_any_length_but_zero_is_the_rotation_that_scipy_takes_it_for():
    for x, y, z, w in np.random.default_rng(0).normal(size=(20, 4)):
        pose = to_matrix(Point(x=1.0, y=2.0, z=3.0), Quaternion(x=x, y=y, z=z, w=w))
        turn = Rotation.from_quat([x, y, z, w]).as_matrix()
        assert pose == pytest.approx(geometry.rigid(turn, (1, 2, 3)))
    with pytest.raises(ValueError, match="no rotation"):
        to_matrix(Point(), Quaternion(w=0.0))
