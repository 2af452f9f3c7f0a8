import importlib.util
import os
import shutil

import pytest
import yaml
from hypothesis import settings

from ensue.model import files
from ensue.model.robot import load_robot
from ensue.model.site import load_site
from ensue.ros.graph import ONE_THREAD

os.environ.update(ONE_THREAD, ENSUE_EXAMPLES=os.devnull)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    """The summary lists each of these as not run, with what it lacks."""
    for mark in item.iter_markers("ros_install"):
        absent = [name for name in mark.args if not importlib.util.find_spec(name)]
        if absent := absent + ["ros2"] * (not shutil.which("ros2")):
            pytest.skip(f"NOT RUN: needs a ROS install with {', '.join(absent)}")


@pytest.fixture(autouse=True)
def tasks_folder(tmp_path, monkeypatch):
    """Nothing that a test teaches or mends reaches the user's own tasks, or the next test."""
    monkeypatch.setenv("ENSUE_TASKS", str(tmp_path / "tasks"))


@pytest.fixture
def site_file(tmp_path):
    """Writes a built-in site, after a function has changed its content."""

    def write(name, change, base="kitchen"):
        content = yaml.safe_load(files.locate("site", base).read_text())
        change(content)
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
        return str(tmp_path / f"{name}.yaml")

    return write


@pytest.fixture
def robot_file(tmp_path):
    """Writes a built-in robot, with some keys of its sections changed."""

    def write(base="mobile_panda", **sections):
        path = files.locate("robot", base)
        content = yaml.safe_load(path.read_text())
        for key in ("urdf", "srdf"):
            content[key] = [
                each if "://" in each else str(path.parent / each) for each in content[key]
            ]
        content |= {name: content.get(name, {}) | keys for name, keys in sections.items()}
        (tmp_path / "robot.yaml").write_text(yaml.safe_dump(content))
        return str(tmp_path / "robot.yaml")

    return write


@pytest.fixture(scope="session")
def robot():
    return load_robot("mobile_panda")


@pytest.fixture(scope="session")
def kitchen():
    return load_site("kitchen")


@pytest.fixture(scope="session")
def grill():
    return load_site("grill")


@pytest.fixture
def scene_file(tmp_path):
    """Writes a scene. An object is "name kind region", and then any flags that are true."""

    def write(*objects, layout="kitchen", **keys):
        entries = []
        for line in objects:
            name, kind, at, *flags = line.split()
            entries.append({"name": name, "kind": kind, "at": at} | dict.fromkeys(flags, True))
        path = tmp_path / "scene.yaml"
        path.write_text(yaml.safe_dump({"layout": layout, "objects": entries} | keys))
        return str(path)

    return write


@pytest.fixture
def errand(scene_file):
    """The quickest whole task, for tests of what is round one."""
    task = {"request": "Put the sugar on the lid.", "expect": {"s": "box_lid"}}
    objects = "s sugar table", "a apple table bystander"
    return scene_file(*objects, layout="workcell", robot="ur5", **task)
