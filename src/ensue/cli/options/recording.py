"""The options of ``ensue record``."""

from pathlib import Path

from ensue.cli.options.shared import SEED, Commands, add_command, between, whole


def add_commands(commands: Commands) -> None:
    summary = "record demonstrations as rosbag2s, from a live robot or in simulation"
    record = add_command(commands, "record", summary)
    option = record.add_argument
    option("folder", type=Path, metavar="FOLDER", help="for the takes; none there is overwritten")
    option("--takes", type=whole(1, 100), default=5, metavar="N", help="how many (default 5)")
    option("--segmenter", metavar="NAME", help="default exemplar, and with --scene labels")
    option = record.add_argument_group("from a live robot, which is never moved").add_argument
    option("--robot", metavar="FILE", help="the robot file")
    option("--site", metavar="FILE", help="the site file")
    option("--namespace", help="the robot's ROS namespace")
    duration, pause = between(2, 600, "seconds"), between(0, 600, "seconds")
    option("--duration", type=duration, metavar="S", help="of each take, in place of Enter")
    option("--pause", type=pause, metavar="S", help="before each such take (default 5)")
    option = record.add_argument_group("from the scripted demonstrator").add_argument
    option("--scene", metavar="SCENE", help="a scene file, or a built-in name such as pot")
    option("--sim", choices=("mujoco", "gazebo"), help="one process (default), or the ROS graph")
    option("--seed", type=SEED, metavar="N", help="of take-001; each next has one more")
    option("--style", choices=("teleoperated", "hand_guided"), help="default: each in turn")
    option("--sensors", choices=("ideal", "real"), help="default real, but for labels")
    option("--output", type=Path, metavar="FOLDER", help="for Gazebo's logs (default runs)")
