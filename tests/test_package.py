"""package.xml declares every ROS package that is imported, started or loaded as a plugin."""

import ast
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ensue.ros import graph
from ensue.sim import nav2

ROOT = Path(__file__).parent.parent
FROM_PIP = {
    *("PIL", "distributed", "joblib", "msgspec", "mujoco", "numpy", "open3d", "py_trees"),
    *("pydantic", "pymimir", "ray", "rich", "roboplan", "scipy", "shapely", "skimage", "yaml"),
    *("huggingface_hub", "onnxruntime", "rosbags", "tokenizers", "torch", "transformers"),
    *("jinja2", "jsonschema", "lark", "markupsafe", "matplotlib", "openai", "rapidfuzz"),
    *("av", "lerobot", "ompl", "pyarrow", "safetensors", "unified_planning"),
}
PROVIDERS = {
    "default_planning_request_adapters": "moveit_ros_planning",
    "default_planning_response_adapters": "moveit_ros_planning",
    "gz": "gz_sim_vendor",
    "kdl_kinematics_plugin": "moveit_kinematics",
    "moveit": "moveit_py",
    "ompl_interface": "moveit_planners_ompl",
    "rviz_common": "rviz2",
}
"""The package of each module or family of plugins that is not named after its own."""


def text(*patterns):
    return "\n".join(path.read_text() for each in patterns for path in ROOT.glob(each))


def imported():
    found = set()
    for folder in ("src", "launch", "examples"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    found |= {each.name for each in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    found.add(node.module)
    return {name.partition(".")[0] for name in found} - sys.stdlib_module_names - FROM_PIP


def started():
    named = re.findall(r'\bpackage="(\w+)"', text("launch/*.py", "src/ensue/ros/launching.py"))
    groups = nav2.SERVERS, *nav2.LOCALISERS.values(), {"": nav2.MANAGER}
    servers = (package for group in groups for package, _ in group.values())
    return {*named, *servers, graph.isolation(0)["RMW_IMPLEMENTATION"]}


def loaded():
    configuration = text("config/*.yaml", "config/*.rviz", "src/ensue/data/moveit.yaml")
    return set(re.findall(r"\b([a-z][a-z0-9]*_\w+)(?:/|::)[A-Z]", configuration))


@pytest.mark.parametrize(
    ("find", "example"), [(imported, "rclpy"), (started, "rviz2"), (loaded, "moveit_kinematics")]
)
def test_every_ros_package_is_declared(find, example):
    manifest = ElementTree.parse(ROOT / "package.xml").getroot()
    declared = {each.text for each in manifest if each.tag in ("name", "depend", "exec_depend")}
    needed = {PROVIDERS.get(name, name) for name in find() - {"ensue"}}
    assert example in needed
    assert not needed - declared
