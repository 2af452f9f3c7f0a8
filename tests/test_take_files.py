"""Demonstrations read from bags and LeRobot data sets, and what is said of those of no use."""

import json
import re
import shutil

import numpy as np
import pytest
from made_up_takes import LENS, made_up, rewritten, write_data_set

from ensue.model.files import InputError
from ensue.model.robot import load_robot
from ensue.ros.take_writer import write_take
from ensue.ros.takes import read_takes, usual_segmenter


@pytest.fixture(scope="module")
def site(kitchen):
    return kitchen.changed(start=(1.0, -2.0, 30.0))


@pytest.fixture(scope="module")
def take(robot, site):
    return made_up(robot, site.start_pose)


@pytest.fixture(scope="module")
def bag(tmp_path_factory, take, robot):
    write_take(path := tmp_path_factory.mktemp("bags") / "take-001", take, robot)
    return path


@pytest.fixture(scope="module")
def data_sets(tmp_path_factory, take, robot):
    folder = tmp_path_factory.mktemp("sets")
    return {each: write_data_set(folder / each, take, robot, each) for each in ("v2.1", "v3.0")}


@pytest.fixture
def read(robot, site):
    return lambda *paths, **more: read_takes(paths, robot, site, "exemplar", **more)


def assert_same(found, take):
    """Gives the stamps of each camera's frames."""
    for body, true in zip(found.bodies, take.bodies, strict=True):
        assert (body.stamp, body.gap) == pytest.approx((true.stamp, true.gap), abs=1e-5)
        assert body.tcp == pytest.approx(true.tcp, abs=1e-5)
    originals, stamps = {(round(f.stamp, 3), f.camera): f for f in take.frames()}, {}
    frames = list(found.frames())
    for frame in frames:
        true = originals[round(frame.stamp, 3), frame.camera]
        assert frame.view.pose == pytest.approx(true.view.pose, abs=1e-5)
        assert frame.view.intrinsics == frame.picture.intrinsics == LENS
        assert np.allclose(frame.view.depth, true.view.depth, atol=0.001, equal_nan=True)
        assert np.array_equal(frame.picture.colours, true.picture.colours)
        assert frame.body.joints == pytest.approx(true.body.joints, abs=1e-5)
        stamps.setdefault(frame.camera, []).append(round(frame.stamp, 3))
    assert [each.stamp for each in frames] == sorted(each.stamp for each in frames)
    return stamps


def test_a_bag_gives_its_take_back_thinned_and_without_frames_taken_on_the_move(read, bag, take):
    (found,) = read(bag.parent, bag / "metadata.yaml")
    stamps = assert_same(found, take)
    assert len(stamps["head"]) == 11
    assert stamps["wrist"] == [0, 0.2, 0.6, 1.0]
    assert (found.source, found.simulated) == (str(bag), True)


def test_a_bag_from_the_drivers_alone_in_a_namespace_is_placed_at_the_start(
    read, robot, take, tmp_path
):
    def change(topic, _, message):
        for link in getattr(message, "transforms", ()):
            link.header.frame_id = link.header.frame_id.replace("map", "odom")
        return topic if topic.startswith("/tf") else f"/left{topic}"

    write_take(tmp_path / "plain", made_up(robot, np.eye(4)), robot)
    notes = {"ensue.simulated": "false"}
    (found,) = read(rewritten(tmp_path / "plain", tmp_path / "bag", change, notes))
    assert assert_same(found, take)
    assert not found.simulated


def without(name, start=0, end=9):
    return lambda topic, time, _: topic * (topic != name or not start <= time <= end)


def joints(field, change):
    def alter(topic, _, message):
        if topic == "/joint_states":
            setattr(message, field, change(getattr(message, field)))
        return topic

    return alter


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (without("/joint_states"), "no message on the topic /joint_states"),
        (without("/wrist/depth/image_raw"), "no message on the topic /wrist/depth/image_raw"),
        (without("/tf"), "no transform from map to base_link"),
        (without("/tf_static"), "the camera head is of no use: there is no transform"),
        (without("/tf", 2), r"the transform from map to base_link has a gap"),
        (without("/joint_states", 1.05, 1.95), "panda_joint1 has a gap of 1.0 s, 1.0 s into"),
        (without("/head/color/image_raw", 1.05), "/head/color/image_raw has a gap of 3.0 s"),
        (lambda topic, time, _: topic * (time < 1.55), "it lasts 1.5 s"),
        (lambda topic, time, _: topic * (round(10 * time) % 2 == 0), "come 5.0 times a second"),
        (joints("name", lambda names: [f"x{n}" for n in names]), "panda_joint1, .* another robot"),
        (joints("name", lambda names: names[:-1]), "lacks the robot's joint panda_finger_joint1,"),
        (joints("position", np.degrees), "panda_joint1 reads .* another unit"),
        (joints("position", lambda q: np.append(0, q[1:])), "the arm never moves"),
    ],
)
def test_a_faulty_bag_is_named_with_the_cause(read, bag, tmp_path, change, cause):
    faulty = rewritten(bag, tmp_path / "faulty", change)
    with pytest.raises(InputError, match=f"^{re.escape(str(faulty))}: .*{cause}"):
        read(faulty)


@pytest.mark.parametrize("metadata", [True, False])
def test_a_cut_off_bag_is_set_aside_among_good_ones(read, bag, tmp_path, metadata):
    cut, said = shutil.copytree(bag, tmp_path / bag.name), []
    (stored,) = cut.glob("*.mcap")
    stored.write_bytes(stored.read_bytes()[:-1000])
    if not metadata:
        (cut / "metadata.yaml").unlink()
    (found,) = read(tmp_path, bag, set_aside=said.append)
    assert found.source == str(bag)
    assert [each.partition(" (")[0] for each in said] == [f"{cut}: not a whole rosbag2"]
    with pytest.raises(InputError, match="not a whole rosbag2"):
        read(cut, set_aside=said.append)


def test_what_is_no_take_of_this_robot_is_refused(read, bag, robot, site, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    for path, cause in (("", "not a rosbag2"), ("notes.txt", "not a rosbag2"), ("x", "No such")):
        with pytest.raises(InputError, match=f"{re.escape(str(tmp_path / path))}: {cause}"):
            read(bag, tmp_path / path, set_aside=print)
    with pytest.raises(InputError, match=r"shoulder_pan_joint.* has panda_joint1.* another robot"):
        read_takes([bag], load_robot("ur5"), site, "exemplar")
    with pytest.raises(InputError, match="format 2"):
        read(rewritten(bag, tmp_path / "new", without(""), {"ensue.take": "2"}))
    assert usual_segmenter([bag], robot) == "exemplar"


@pytest.mark.parametrize("version", ["v2.1", "v3.0"])
def test_each_episode_of_a_data_set_is_a_take(read, data_sets, take, version):
    first, second = read(data_sets[version])
    assert len(assert_same(second, take)["head"]) == 11
    assert first.bodies[0].joints == pytest.approx(take.bodies[-1].joints)
    assert second.source == f"{data_sets[version]}, episode 1"


def _features(change):
    def alter(folder):
        info = json.loads((path := folder / "meta/info.json").read_text())
        change(info, info["features"])
        path.write_text(json.dumps(info))

    return alter


def _cut(pattern):
    return lambda folder: [
        each.write_bytes(each.read_bytes()[:300]) for each in folder.glob(pattern)
    ]


def _depth_for_viewing(folder):
    colour, depth = sorted(folder.glob("videos/*/*/*.mp4"), key=lambda path: len(str(path)))
    shutil.copy(colour, depth)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (_features(lambda _, f: f.popitem()), "no depth, only .*head. Ensue measures where"),
        (_features(lambda _, f: f["observation.state"].pop("names")), "no names"),
        (_features(lambda info, _: info.update(data_path="../x.parquet")), "data_path"),
        (_features(lambda info, _: info.update(codebase_version="v1.6")), "codebase_version"),
        (_cut("data/*/*"), "episode 0: .*file-000.parquet is cut off"),
        (_cut("videos/*/*/*"), "episode 0: .*file-000.mp4 is cut off"),
        (_depth_for_viewing, "has lost the distances"),
    ],
)
def test_a_faulty_data_set_is_named_with_the_cause(read, data_sets, tmp_path, spoil, cause):
    spoil(folder := shutil.copytree(data_sets["v3.0"], tmp_path / "set"))
    with pytest.raises(InputError, match=f"^{re.escape(str(folder))}.*{cause}"):
        read(folder)
