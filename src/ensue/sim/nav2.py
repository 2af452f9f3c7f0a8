"""Nav2's configuration for a simulated scene: the shipped parameters, filled in, and a map."""

import math
from pathlib import Path
from string import Template

from ensue.motion.collisions import CollisionScene
from ensue.motion.routes import Router
from ensue.sim.scene import Scene

SERVERS = {
    "planner_server": ("nav2_planner", "planner_server"),
    "controller_server": ("nav2_controller", "controller_server"),
    "bt_navigator": ("nav2_bt_navigator", "bt_navigator"),
}
"""Each node's package and executable."""
LOCALISERS = {
    "amcl": {"map_server": ("nav2_map_server", "map_server"), "amcl": ("nav2_amcl", "amcl")},
    "slam_toolbox": {"slam_toolbox": ("slam_toolbox", "async_slam_toolbox_node")},
}
MANAGER = ("nav2_lifecycle_manager", "lifecycle_manager")
SLAM_FRAME = "slam_map"
"""A map that is being made begins where the base starts, and so is not the site's frame."""
_CELL = 0.025


def configure(scene: Scene, localiser: str, namespace: str, config: Path, folder: Path) -> Path:
    """Write the map and the parameters to a folder. The map is as one made with the lidar."""
    robot, base = scene.robot, scene.robot.base
    assert base and base.lidar
    height = CollisionScene(robot).pose(robot.arm.stow, base.lidar.frame)[2, 3]
    floor = scene.site.map or scene.layout.floor(height, _CELL)
    floor.save(folder / "map.yaml")
    x, y, heading = scene.site.start
    scan = robot.topics.scan
    text = Template((config / "nav2.yaml").read_text()).substitute(
        base.model_dump(include={"speed", "turn_speed", "turn_acceleration", "stamped"}),
        radius=round(Router(robot).sweep, 3),
        map_file=folder / "map.yaml",
        tree=config / "navigate.xml",
        map=robot.map_frame if localiser == "amcl" else SLAM_FRAME,
        mapping=localiser != "amcl",
        nodes=[*LOCALISERS[localiser], *SERVERS],
        odom=robot.frames.odom,
        root=robot.root,
        scan=scan if scan.startswith("/") else Path("/", namespace, scan),
        map_topic=Path("/", namespace, "map"),
        x=x,
        y=y,
        yaw=math.radians(heading),
    )
    (folder / "nav2.yaml").write_text(text)
    return folder / "nav2.yaml"
