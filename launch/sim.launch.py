"""Gazebo and Ensue's nodes: ``ros2 launch ensue_ros sim.launch.py scene:=K1``."""

import atexit
import shutil
import tempfile
from pathlib import Path

from launch.actions import LogInfo, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node

from ensue.ros import graph, launching
from ensue.sim import nav2
from ensue.sim.scene import Scene, load_scene
from launch import Action, LaunchDescription

ARGUMENTS: launching.Arguments = {
    "scene": ("K1", "A scene file, or the name of a built-in one."),
    "seed": ("0", "Draws the objects' poses."),
    "gui": ("false", "Whether to open Gazebo's window."),
    "speed": ("1.0", "The most simulated seconds to a real one."),
    "domain": (str(graph.SIMULATION_DOMAIN), "The simulation's ROS domain, never the shell's."),
    "agent": ("true", "If false, only the robot starts, for robot.launch.py to be tried on."),
    "verdict": ("", "A file for the judge's verdict, which is written at the end."),
}


def start(given: launching.Given) -> list[Action]:
    scene, choices = load_scene(given["scene"]), launching.choices(given)
    folder = Path(tempfile.mkdtemp(prefix="ensue-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    simulator, *agent = graph.simulation(
        given["scene"],
        folder,
        int(given["seed"]),
        choices,
        gui=launching.is_on(given, "gui"),
        speed=float(given["speed"]),
        verdict=given["verdict"],
    )
    agent = [*graph.helpers(agent), *agent] if launching.is_on(given, "agent") else []
    domain = int(given["domain"])
    with_nav2 = choices.navigator == "nav2" and scene.robot.base
    return [
        *(SetEnvironmentVariable(*each) for each in graph.isolation(domain).items()),
        LogInfo(msg=graph.how_to_join(domain)),
        *(servers(scene, given["namespace"], folder) if with_nav2 else ()),
        *launching.actions([simulator, *agent], given, scene.robot),
    ]


def servers(scene: Scene, namespace: str, folder: Path) -> list[Action]:
    parameters = nav2.configure(scene, namespace, launching.config(""), folder)
    return [
        Node(
            package=package,
            executable=name,
            namespace=namespace,
            parameters=[str(parameters)],
            remappings=[
                *launching.tf_remappings(scene.robot),
                ("cmd_vel", scene.robot.topics.cmd_vel),
            ],
            on_exit=Shutdown(reason=f"{name} has ended"),
        )
        for name, package in nav2.SERVERS.items()
    ]


def generate_launch_description() -> LaunchDescription:
    return launching.describe(ARGUMENTS, start)
