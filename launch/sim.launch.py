"""Gazebo and Ensue's nodes: ``ros2 launch ensue_ros sim.launch.py scene:=K1``."""

import atexit
import math
import shutil
import tempfile
from pathlib import Path

from launch.actions import LogInfo, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node

from ensue.model.files import InputError, unknown
from ensue.ros import graph, launching
from ensue.ros.supervisor import sweep_shared_memory
from ensue.sim import nav2
from ensue.sim.scene import Scene, load_scene
from launch import Action, LaunchDescription

ARGUMENTS: launching.Arguments = {
    "scene": ("K1", "A scene file, or the name of a built-in one."),
    "seed": ("0", "Draws the objects' poses."),
    "segmenter": ("labels", "What finds the objects in an image."),
    "sensors": ("", "ideal or real. By default ideal with labels, and else real."),
    "gui": ("false", "Whether to open Gazebo's window."),
    "speed": ("1.0", "The most simulated seconds to a real one."),
    "domain": (str(graph.SIMULATION_DOMAIN), "The simulation's ROS domain, never the shell's."),
    "localiser": ("amcl", "What localises the base for Nav2: amcl or slam_toolbox."),
    "agent": ("true", "If false, only the robot starts, for robot.launch.py to be tried on."),
    "verdict": ("", "A file for the judge's verdict, which is written at the end."),
}


def start(given: launching.Given) -> list[Action]:
    scene, choices = load_scene(given["scene"]), launching.choices(given)
    folder = Path(tempfile.mkdtemp(prefix="ensue-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(sweep_shared_memory)
    simulator, *agent = graph.simulation(
        given["scene"],
        folder,
        int(given["seed"]),
        choices,
        gui=launching.is_on(given, "gui"),
        speed=float(given["speed"]),
        sensors=given["sensors"],
        verdict=given["verdict"],
    )
    agent = [*graph.helpers(agent), *agent] if launching.is_on(given, "agent") else []
    domain = int(given["domain"])
    with_nav2 = choices.navigator == "nav2" and scene.robot.base
    return [
        *(SetEnvironmentVariable(*each) for each in graph.isolation(domain).items()),
        LogInfo(msg=graph.how_to_join(domain)),
        *(servers(scene, given["localiser"], given["namespace"], folder) if with_nav2 else ()),
        *launching.actions([simulator, *agent], given, scene.robot),
    ]


def servers(scene: Scene, localiser: str, namespace: str, folder: Path) -> list[Action]:
    if localiser not in nav2.LOCALISERS:
        raise InputError(f"localiser: {unknown('localiser', localiser, nav2.LOCALISERS)}")
    parameters = nav2.configure(scene, localiser, namespace, launching.config(""), folder)
    remappings = [*launching.tf_remappings(scene.robot), ("cmd_vel", scene.robot.topics.cmd_vel)]

    def node(package: str, executable: str, *arguments: str) -> Node:
        return Node(
            package=package,
            executable=executable,
            namespace=namespace,
            parameters=[str(parameters)],
            arguments=arguments,
            remappings=remappings,
            on_exit=Shutdown(reason=f"{executable} has ended"),
        )

    programs = [*nav2.LOCALISERS[localiser].values(), *nav2.SERVERS.values(), nav2.MANAGER]
    found: list[Action] = [node(*each) for each in programs]
    if localiser == "slam_toolbox":
        x, y, heading = scene.site.start
        place = f"--x {x} --y {y} --yaw {math.radians(heading)}".split()
        frames = "--frame-id", scene.robot.map_frame, "--child-frame-id", nav2.SLAM_FRAME
        found.append(node("tf2_ros", "static_transform_publisher", *place, *frames))
    return found


def generate_launch_description() -> LaunchDescription:
    return launching.describe(ARGUMENTS, start)
