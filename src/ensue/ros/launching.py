"""What the launch files share: their arguments, and the graph's processes as launch actions."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ensue.llm.options import model_options
from ensue.llm.settings import CLASSICAL, ROS_NAMES, SETTINGS
from ensue.model.files import InputError, fold, unknown
from ensue.model.robot import Robot
from ensue.ros import graph
from launch import Action, LaunchContext, LaunchDescription

Given = Mapping[str, str]
Arguments = dict[str, tuple[str | None, str]]
"""Each argument's default, or None if it is required, and its description."""

ARGUMENTS: Arguments = {
    "arm_planner": ("moveit", "What plans the arm's moves: moveit or embedded."),
    "navigator": ("nav2", "What drives the base: nav2 or embedded."),
    ROS_NAMES["planner"]: (CLASSICAL, "classical, or goal or plan to use a language model."),
    **{ROS_NAMES[name]: (str(default), text) for name, (default, text) in SETTINGS.items()},
    "namespace": ("", "The namespace of every node, and of every name without a leading slash."),
    "rviz": ("false", "Whether to open RViz."),
    "parameters": ("", "A ROS parameter file for Ensue's nodes."),
}
_RESPAWN_DELAY = 0.5


def describe(arguments: Arguments, start: Callable[[Given], list[Action]]) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in (arguments | ARGUMENTS).items()
    ]
    begin = OpaqueFunction(function=lambda context: start(context.launch_configurations))
    return LaunchDescription([*declared, begin])


def config(name: str) -> Path:
    return get_package_share_path("ensue_ros") / "config" / name


def is_on(given: Given, name: str) -> bool:
    if (value := fold(given[name])) not in ("true", "false"):
        raise InputError(f"{name}: {unknown('value', value, ('true', 'false'))}")
    return value == "true"


def choices(given: Given) -> graph.Choices:
    model = model_options({name: given[n] for name, n in ROS_NAMES.items()}, ROS_NAMES["planner"])
    return graph.Choices(given["segmenter"], given["arm_planner"], given["navigator"], model)


def tf_remappings(robot: Robot) -> list[tuple[str, str]]:
    return [("/tf", robot.topics.tf), ("/tf_static", robot.topics.tf_static)]


def actions(processes: Sequence[graph.Process], given: Given, robot: Robot) -> list[Action]:
    """A node that dies is started again. One that refuses its configuration ends the launch."""
    extra = [str(Path(given["parameters"]).resolve(strict=True))] if given["parameters"] else []
    found: list[Action] = [SetEnvironmentVariable(*each) for each in graph.ONE_THREAD.items()]
    for process in processes:
        values = {n: ParameterValue(v, value_type=type(v)) for n, v in process.parameters.items()}
        found.append(
            Node(
                package="ensue_ros",
                executable=process.name,
                namespace=given["namespace"],
                parameters=[values, *extra],
                output="screen",
                respawn=process.name in graph.RESPAWNED,
                respawn_delay=_RESPAWN_DELAY,
                on_exit=_ending(process.name),
            )
        )
    if is_on(given, "rviz"):
        found.append(
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=given["namespace"],
                arguments=["-d", str(config("ensue.rviz")), "-f", robot.map_frame],
                parameters=[{"use_sim_time": given.get("use_sim_time", "true").lower() == "true"}],
                remappings=[*tf_remappings(robot), ("scan", robot.topics.scan)],
            )
        )
    return found


def _ending(name: str) -> Callable[[Any, LaunchContext], Action | None]:
    def on_exit(event: Any, context: LaunchContext) -> Action | None:
        fatal = name == graph.SIMULATOR or event.returncode == graph.REFUSED
        return Shutdown(reason=f"{name} has ended") if fatal and not context.is_shutdown else None

    return on_exit
