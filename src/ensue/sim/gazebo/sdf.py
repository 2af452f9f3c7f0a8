"""Writes a Gazebo world from the robot's URDF and a scene."""

import copy
import warnings
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree

import numpy as np
from scipy.spatial.transform import Rotation

from ensue.model.files import InputError
from ensue.model.kinds import Kind
from ensue.model.robot import Robot
from ensue.model.robot_parts import Camera
from ensue.model.site import Spectator
from ensue.sim import solids, spectator
from ensue.sim.arrangement import Placed, waiting_pose
from ensue.sim.gazebo.elements import Repeated, add, text
from ensue.sim.gazebo.pads import add_pads
from ensue.sim.optics import Optics
from ensue.sim.scene import Scene
from ensue.sim.solids import Solid
from ensue.state import geometry
from ensue.state.geometry import Box, Pose

STEP = 0.002
"""Seconds of one physics step."""
ROBOT = "robot"
LIDAR_NEAR = 0.05
"""Metres within which the lidar measures nothing."""
_GAMMA = 2.2
_OPTICAL_TO_GAZEBO = geometry.pose(yaw=np.pi / 2) @ geometry.pitched(-np.pi / 2)


def pose_numbers(pose: Pose) -> list[float]:
    return [*pose[:3, 3], *Rotation.from_matrix(pose[:3, :3]).as_euler("xyz")]


def _plugin(parent: Element, system: str, content: object = None) -> None:
    filename = "gz-sim" + "".join(f"-{c.lower()}" if c.isupper() else c for c in system) + "-system"
    add(parent, "plugin", content, filename=filename, name=f"gz::sim::systems::{system}")


def require_rigid(scene: Scene) -> None:
    for each in scene.cast:
        if scene.layout.domain.kinds[each.kind].cloth:
            raise InputError(
                f"objects.{each.name}: Gazebo cannot simulate a cloth; use --sim mujoco"
            )


def write_world(
    scene: Scene, placed: list[Placed], folder: Path, spectate: bool, gui: bool, optics: Optics
) -> Path:
    """Objects are the models ``object_N`` with label N + 1, in the cast's order; lids ``lid_N``."""
    require_rigid(scene)
    site = scene.layout
    root = Element("sdf", version="1.9")
    world = add(root, "world", name="ensue")
    add(world, "physics", {"max_step_size": STEP, "real_time_factor": 0}, name="fast", type="dart")
    _plugin(world, "Physics")
    _plugin(world, "Sensors", {"render_engine": "ogre2"})
    if gui:
        _plugin(world, "SceneBroadcaster")
    add(
        world,
        "scene",
        {
            "ambient": np.multiply(0.6, optics.light),
            "background": [0.8, 0.85, 0.9],
            "shadows": False,
            "grid": False,
        },
    )
    sun = {
        "cast_shadows": False,
        "diffuse": np.multiply(0.75, optics.light),
        "specular": [0] * 3,
        "direction": np.add([0.25, 0.5, -1], optics.slant),
    }
    add(world, "light", sun, name="sun", type="directional")
    floor = Solid(
        Box(geometry.pose(z=solids.floor_height(site) - 0.05), (30, 30, 0.1)), solids.FLOOR_COLOUR
    )
    room = _link(
        add(world, "model", {"static": True}, name="room"), [floor, *solids.fixed_solids(site)]
    )
    if spectate:
        _spectator(room, site.spectator)
    for index, (name, container) in enumerate(site.containers.items()):
        lid = add(
            world, "model", {"pose": pose_numbers(site.regions[name].hinge())}, name=f"lid_{index}"
        )
        _link(lid, solids.lid_solids(container), solids.LID_MASS)
        axis = {
            "xyz": [0, 1, 0],
            "limit": {
                "lower": 0,
                "upper": solids.JAMMED if name in scene.jammed else solids.LID_STOP,
            },
            "dynamics": {"damping": solids.LID_DAMPING, "friction": solids.LID_FRICTION},
        }
        hinge = {"parent": "world", "child": "body", "axis": axis}
        add(lid, "joint", hinge, name="hinge", type="revolute")
    if scene.demonstration or any(each.do == "hand" for each in scene.disturbances):
        hand = {"static": True, "pose": pose_numbers(solids.OFFSTAGE)}
        _link(add(world, "model", hand, name="hand"), solids.HAND)
    poses = {each.item.name: each.pose for each in placed}
    for index, item in enumerate(scene.cast):
        kind, pose = site.domain.kinds[item.kind], poses.get(item.name, waiting_pose(index))
        model = add(world, "model", {"pose": pose_numbers(pose)}, name=f"object_{index}")
        _mount(model, _link(model, solids.object_solids(kind), kind.mass), kind)
        _plugin(model, "Label", {"label": index + 1})
    for model in world.findall("model"):
        for material in model.findall("link/visual/material/*"):
            red, green, blue, _ = map(float, str(material.text).split())
            colour = optics.paint(name := model.attrib["name"], (red, green, blue))
            # Gazebo takes colours as linear, and an object should look as it does in MuJoCo.
            material.text = text([*np.power(colour, _GAMMA if "object" in name else 1), 1])
    ElementTree(_robot(scene.robot, optics)).write(folder / "robot.urdf")
    add(
        world,
        "include",
        {"uri": str(folder / "robot.urdf"), "name": ROBOT, "pose": pose_numbers(scene.start)},
    )
    ElementTree(root).write(folder / "world.sdf")
    return folder / "world.sdf"


def _mount(model: Element, link: Element, kind: Kind) -> None:
    """Fix an object or give it its slide. What is fixed and what slides do not touch each other."""
    if slide := kind.slides:
        axis = {
            "xyz": np.divide(slide.by, slide.travel),
            # A joint that rests exactly on its limit sticks there.
            "limit": {"lower": -1e-4, "upper": slide.travel},
            "dynamics": {"damping": solids.SLIDE_DAMPING, "friction": slide.friction},
        }
        joint = {"parent": "world", "child": "body", "axis": axis}
        add(model, "joint", joint, name="slide", type="prismatic")
    elif kind.fixed:
        add(model, "static", True)
    for collision in link.findall("collision") if slide or kind.fixed else ():
        add(collision, "surface", {"contact": {"collide_bitmask": 1 if slide else 2}})


def _shape(solid: Solid) -> dict[str, object]:
    x, y, z = solid.box.size
    if solid.shape == "wedge":  # A triangle, drawn out along its own z axis.
        across = geometry.rigid([[1, 0, 0], [0, 0, -1], [0, 1, 0]], (0, y / 2, 0))
        corners = [(-x / 2, -z / 2), (x / 2, -z / 2), (x / 2, z / 2), (-x / 2, -z / 2)]
        outline = {"height": y, "point": Repeated(corners)}
        return {"pose": pose_numbers(solid.box.pose @ across), "geometry": {"polyline": outline}}
    sizes = {"box": {"size": solid.box.size}, "sphere": {"radius": x / 2}}
    return {
        "pose": pose_numbers(solid.box.pose),
        "geometry": {solid.shape: sizes.get(solid.shape, {"radius": x / 2, "length": z})},
    }


def _link(model: Element, parts: list[Solid], mass: float = 0.0) -> Element:
    link = add(model, "link", name="body")
    if mass:
        centre, moments = solids.inertia(mass, parts)
        inertia = dict(zip(("ixx", "iyy", "izz"), moments, strict=True))
        add(link, "inertial", {"mass": mass, "pose": [*centre, 0, 0, 0], "inertia": inertia})
    for index, solid in enumerate(parts):
        shape = _shape(solid)
        colour = np.clip([*solid.colour, 1], 0, 1)
        add(
            link,
            "visual",
            shape | {"material": {"ambient": colour, "diffuse": colour}},
            name=f"v{index}",
        )
        if solid.collides:
            add(link, "collision", shape, name=f"c{index}")
    return link


def _lens(fov: float, size: tuple[int, int]) -> dict[str, object]:
    image = {"width": size[0], "height": size[1]}
    return {"horizontal_fov": fov, "image": image, "clip": {"near": 0.02, "far": 20}}


def _spectator(link: Element, view: Spectator) -> None:
    x, y, z = np.subtract(view.target, view.eye)
    pose = [*view.eye, 0, -np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]
    sensor = {"pose": pose, "update_rate": spectator.RATE, "topic": "spectator"}
    add(
        link,
        "sensor",
        sensor | {"camera": _lens(spectator.FOV, spectator.SIZE)},
        name="spectator",
        type="camera",
    )


def _sensor(urdf: Element, frame: str, name: str, kind: str, rate: float, **keys: object) -> None:
    """Its topic is its name."""
    content = {"topic": name, "update_rate": rate} | keys
    add(add(urdf, "gazebo", reference=frame), "sensor", content, name=name, type=kind)


def _camera(urdf: Element, name: str, camera: Camera, mount: Pose, kind: str, **keys: str) -> None:
    lens = _lens(camera.fov, camera.size) | keys
    with warnings.catch_warnings(action="ignore"):  # Looking along z, its angles are ambiguous.
        pose = pose_numbers(mount @ _OPTICAL_TO_GAZEBO)
    _sensor(urdf, camera.frame, name, kind, camera.rate, pose=pose, camera=lens)


def _robot(robot: Robot, optics: Optics) -> Element:
    urdf = robot.description()
    for link in urdf.findall("link"):
        name = link.attrib["name"]
        # Collision meshes render five times faster than the detailed ones.
        for collision in link.findall("collision"):
            visual = add(link, "visual")
            visual.extend(copy.deepcopy(list(collision)))
            colour = text([*robot.colours.get(name, (0.95, 0.95, 0.95)), 1])
            add(add(visual, "material", name=name), "color", rgba=colour)
        if name.endswith("caster"):
            add(urdf, "gazebo", {"mu1": 0, "mu2": 0}, reference=name)
    for joint in urdf.findall("joint"):
        for unwanted in (*joint.findall("mimic"), *joint.findall("safety_controller")):
            joint.remove(unwanted)
        if joint.attrib["name"] in robot.gripper.joints:
            # A joint that rests exactly on its limit sticks there.
            limits = {
                "effort": robot.gripper.force,
                "lower": -0.002,
                "upper": robot.gripper.wide + 0.002,
            }
            joint.findall("limit")[0].attrib |= {key: str(value) for key, value in limits.items()}
    add_pads(urdf, robot)
    for index, (name, camera) in enumerate(robot.cameras.items()):
        mount = optics.mount(name)
        _camera(urdf, f"camera_{index}", camera, mount, "rgbd_camera")
        _camera(
            urdf,
            f"camera_{index}_labels",
            camera,
            mount,
            "segmentation",
            segmentation_type="semantic",
        )
    if robot.guard.depth:
        _camera(urdf, "guard", robot.guard_camera, optics.mount(robot.guard.camera), "depth_camera")
    if robot.base and (lidar := robot.base.lidar):
        fan = {"samples": lidar.beams, "min_angle": -lidar.fov / 2, "max_angle": lidar.fov / 2}
        beams = {"scan": {"horizontal": fan}, "range": {"min": LIDAR_NEAR, "max": lidar.range}}
        _sensor(urdf, lidar.frame, "lidar", "gpu_lidar", lidar.rate, lidar=beams)
    else:
        _bolt_down(urdf, robot.root)
    return urdf


def _bolt_down(urdf: Element, root: str) -> None:
    """Gazebo fixes what hangs from a link called "world", and drops it if it has no mass."""
    for element in (*urdf.findall("link"), *urdf.iter("parent")):
        element.attrib |= {key: "ground" for key, name in element.items() if name == "world"}
    foot = add(urdf, "link", name="foot")
    mass = add(foot, "inertial")
    add(mass, "mass", value="10")
    add(mass, "inertia", ixx="1", iyy="1", izz="1", ixy="0", ixz="0", iyz="0")
    add(urdf, "link", name="world")
    for parent, child in (("world", "foot"), ("foot", "ground" if root == "world" else root)):
        joint = add(urdf, "joint", name=f"{child}_bolt", type="fixed")
        add(joint, "parent", link=parent)
        add(joint, "child", link=child)
