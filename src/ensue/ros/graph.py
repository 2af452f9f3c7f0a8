"""The one description of the node graph, from which ``ensue run`` and the launch file start it.

This module imports no ROS, so that launch files and the command line can read it cheaply.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from ensue.llm.options import ModelOptions
from ensue.llm.settings import ROS_NAMES
from ensue.model import files
from ensue.model.files import InputError, fold, unknown
from ensue.model.profiles import Profile, guest_folder
from ensue.model.robot import Robot, load_robot

NODES = ("perception", "state_estimator", "planner", "manipulation", "navigation", "verifier")
WORLD_MODEL = "world_model"
"""The seventh node. Tasks run without it, so none of the others waits for it or watches it."""
HELPERS = ("preflight", "markers")
SIMULATOR = "simulator"
RESPAWNED = (*NODES, WORLD_MODEL, "markers")
REFUSED = 2
"""The exit status of a process whose configuration is wrong, so that a restart would not help."""
NAV2 = "navigate_to_pose"
BACK_ENDS = {"arm_planner": ("embedded", "moveit"), "navigator": ("embedded", "nav2")}
ON_HARDWARE = "exemplar"
"""The segmenter, unless another is asked for. In a simulation it is ``labels``."""
SIMULATION_DOMAIN = 77
"""The ROS domain of a simulation, unless another is asked for. The shell's own is never used."""
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
"""The matrices here are tiny, and idle BLAS threads would spin on the simulator's cores."""

Parameters = dict[str, str | int | float | bool]


@dataclass(frozen=True)
class Process:
    name: str
    """Both the node's name and its executable's."""
    parameters: Parameters

    @property
    def module(self) -> str:
        return (
            "ensue.sim.gazebo.driver" if self.name == SIMULATOR else f"ensue.ros.nodes.{self.name}"
        )


@dataclass(frozen=True)
class Choices:
    segmenter: str = "labels"
    arm_planner: str = "embedded"
    navigator: str = "embedded"
    model: ModelOptions | None = None
    replans: int | None = None
    profiles: Path | None = None
    """By default the usual folder on a robot, and in a simulation one with the scene's alone."""
    key_frames: bool = True

    def __post_init__(self) -> None:
        for name in BACK_ENDS:
            object.__setattr__(self, name, back_end(name, getattr(self, name)))


def back_end(role: str, name: str) -> str:
    if fold(name) not in BACK_ENDS[role]:
        raise InputError(f"{role}: {unknown('back end', name, BACK_ENDS[role])}")
    return fold(name)


def nodes(robot: Robot) -> list[str]:
    return [name for name in NODES if robot.base or name != "navigation"]


def server_of(tool: str) -> str:
    return "navigation" if tool == "navigate" else "manipulation"


def agent(
    site: Path, robot: Path, choices: Choices, memory: Path | None, sim_time: bool, seed: int = 0
) -> list[Process]:
    shared: Parameters = {"site": str(site), "robot": str(robot), "use_sim_time": sim_time}
    shared |= {"memory": str(memory)} if memory else {}
    planning = {ROS_NAMES[name]: value for name, value in choices.model or ()}
    planning |= {} if choices.replans is None else {"replan_budget": choices.replans}
    planning |= {"profiles": str(choices.profiles)} if choices.profiles else {}
    parts = {name: getattr(choices, name) for name in ("segmenter", *BACK_ENDS)}
    planning |= {"launched_with": " ".join(f"{name}={each}" for name, each in parts.items())}
    planning |= {} if choices.key_frames else {"key_frames": False}
    own: dict[str, Parameters] = {
        "planner": planning,
        "perception": {"segmenter": choices.segmenter},
        "manipulation": {"arm_planner": choices.arm_planner, "seed": seed},
        "navigation": {"navigator": choices.navigator},
    }
    needed = [Process(name, shared | own.get(name, {})) for name in nodes(load_robot(robot))]
    # It reads no clock, and following a simulator's would be all that it did while idle.
    return [*needed, Process(WORLD_MODEL, {"weights": ""})]


def helpers(agent: list[Process]) -> list[Process]:
    """What a launch starts besides: the check of the configuration's names, and RViz's markers."""
    parameters = {name: value for each in agent for name, value in each.parameters.items()}
    return [Process(name, parameters) for name in HELPERS]


def markers(processes: list[Process]) -> Process:
    """The node that draws for RViz, to go with a simulation's others."""
    agent = [each for each in processes if each.name != SIMULATOR]
    return next(each for each in helpers(agent) if each.name == "markers")


def simulation(
    scene: str,
    memory: Path,
    seed: int = 0,
    choices: Choices | None = None,
    **simulator: str | float,
) -> list[Process]:
    """Gazebo and the nodes. Only the simulator is told the scene's contents."""
    path = files.locate("scene", scene).resolve()
    content, choices = files.read(path), choices or Choices()
    _, site, robot = (each.resolve() for each in files.setting_of(path, content))
    if not choices.profiles:
        profile = files.validate(Profile, content.get("profile") or {}, f"{path}: profile")
        choices = replace(choices, profiles=guest_folder(memory / "profiles", profile))
    world: Parameters = {"scene": str(path), "seed": seed, "segmenter": choices.segmenter}
    return [
        Process(SIMULATOR, world | simulator),
        *agent(site, robot, choices, memory, True, seed),
    ]


def isolation(domain: int) -> dict[str, str]:
    """The environment that keeps a simulation to its own ROS domain, on this host alone."""
    return {
        "ROS_DOMAIN_ID": str(domain),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(files.DATA / "fastdds_loopback.xml"),
        "GZ_PARTITION": f"ensue_{domain}_{os.getuid()}",
        "GZ_IP": "127.0.0.1",
    }


def how_to_join(domain: int) -> str:
    names = ("ROS_DOMAIN_ID", "ROS_AUTOMATIC_DISCOVERY_RANGE", "FASTRTPS_DEFAULT_PROFILES_FILE")
    settings = " ".join(f"{name}={isolation(domain)[name]}" for name in names)
    return f"To join this simulation from another shell: export {settings}"
