"""Gazebo and Ensue's nodes: ``ros2 launch ensue_ros sim.launch.py scene:=K1``."""

from launch.actions import (
    DeclareLaunchArgument,
    LogInfo,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ensue.ros import graph
from launch import Action, LaunchContext, LaunchDescription

ARGUMENTS = {
    "scene": ("K1", "A scene file, or the name of a built-in one."),
    "seed": ("0", "Draws the objects' poses."),
    "segmenter": ("labels", "What finds the objects in an image."),
    "gui": ("false", "Whether to open Gazebo's window."),
    "speed": ("1.0", "The most simulated seconds to a real one."),
    "namespace": ("", "The namespace of every node and topic."),
    "domain": (
        str(graph.SIMULATION_DOMAIN),
        "The simulation's ROS domain. The shell's is not used.",
    ),
}


def start(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    processes = graph.simulation(
        given["scene"],
        int(given["seed"]),
        given["segmenter"],
        gui=given["gui"].lower() == "true",
        speed=float(given["speed"]),
    )
    domain = int(given["domain"])
    nodes = [
        Node(
            package="ensue_ros",
            executable=process.name,
            namespace=given["namespace"],
            parameters=[
                {
                    name: ParameterValue(value, value_type=type(value))
                    for name, value in process.parameters.items()
                }
            ],
            output="screen",
            on_exit=Shutdown(reason=f"{process.name} has ended"),
        )
        for process in processes
    ]
    environment = graph.isolation(domain) | graph.ONE_THREAD
    settings = [SetEnvironmentVariable(name, value) for name, value in environment.items()]
    return [*settings, LogInfo(msg=graph.how_to_join(domain)), *nodes]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])
