"""Ensue beside a robot's drivers: ``ros2 launch ensue_ros robot.launch.py robot:=R site:=S``."""

from pathlib import Path

from ensue.model import files
from ensue.model.robot import load_robot
from ensue.ros import graph, launching
from launch import Action, LaunchDescription

ARGUMENTS: launching.Arguments = {
    "robot": (None, "The robot file."),
    "site": (None, "The site file."),
    "segmenter": (graph.ON_HARDWARE, "What finds the objects in an image."),
    "use_sim_time": ("false", "Whether the drivers are a simulator's, which publishes /clock."),
    "memory": ("", "The folder for the journal and the state. By default under ~/.ros/ensue."),
}


def start(given: launching.Given) -> list[Action]:
    site, robot = (files.locate(what, given[what]).resolve() for what in ("site", "robot"))
    memory = Path(given["memory"]).expanduser().resolve() if given["memory"] else None
    sim_time = launching.is_on(given, "use_sim_time")
    processes = graph.agent(site, robot, launching.choices(given), memory, sim_time)
    return launching.actions([*graph.helpers(processes), *processes], given, load_robot(robot))


def generate_launch_description() -> LaunchDescription:
    return launching.describe(ARGUMENTS, start)
