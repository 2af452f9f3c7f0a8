"""The one description of the node graph, from which ``ensue run`` and the launch file start it.

This module imports no ROS, so that launch files and the command line can read it cheaply.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from ensue.model import files

NODES = ("perception", "state_estimator", "planner", "manipulation", "navigation", "verifier")
SIMULATOR = "simulator"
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


def agent(site: Path, robot: Path, **options: Parameters) -> list[Process]:
    """The six nodes. ``options`` has further parameters by node name, or under ``every``."""
    shared: Parameters = {"site": str(site), "robot": str(robot), **options.get("every", {})}
    return [Process(name, shared | options.get(name, {})) for name in NODES]


def simulation(
    scene: str, seed: int = 0, segmenter: str = "labels", **simulator: str | float
) -> list[Process]:
    """Gazebo and the six nodes. Only the simulator is told the scene's contents."""
    path = files.locate("scene", scene).resolve()
    site, robot = files.setting_of(path, files.read(path))
    nodes = agent(
        site.resolve(),
        robot.resolve(),
        every={"use_sim_time": True},
        perception={"segmenter": segmenter},
        manipulation={"seed": seed},
    )
    return [Process(SIMULATOR, {"scene": str(path), "seed": seed, **simulator}), *nodes]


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
