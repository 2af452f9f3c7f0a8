"""Builds a MuJoCo model from the robot's URDF and a scene."""

import math
from xml.etree import ElementTree

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from ensue.model.kinds import Slide
from ensue.model.robot import Robot
from ensue.sim import cloth, solids, spectator
from ensue.sim.controllers import driven
from ensue.sim.scene import Scene
from ensue.sim.solids import Solid
from ensue.state.geometry import Pose

STEP = 0.004
"""Seconds of one physics step."""
ROBOT_GROUP = 1
_SHAPES = {
    "box": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
    "cone": mujoco.mjtGeom.mjGEOM_MESH,
    "wedge": mujoco.mjtGeom.mjGEOM_MESH,
}


def placement(pose: Pose) -> dict[str, object]:
    return {
        "pos": pose[:3, 3],
        "quat": Rotation.from_matrix(pose[:3, :3]).as_quat(scalar_first=True),
    }


def bodies(scene: Scene) -> dict[str, str]:
    """The name of each object's body or flex, by its name in the scene."""
    return {item.name: f"object {index}" for index, item in enumerate(scene.cast)}


def build(scene: Scene) -> mujoco.MjModel:
    """Objects are named as ``bodies`` gives, and lids ``lid NAME``."""
    spec, site = _robot(scene.robot, scene.start), scene.layout
    spec.option.timestep = STEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # Elliptic cones with stiff friction keep a pinched object from creeping out of the fingers.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 20
    spec.option.tolerance = 1e-6
    spec.stat.extent, spec.visual.map.znear, spec.visual.map.zfar = 1.0, 0.02, 20.0
    spec.visual.quality.offsamples = spec.visual.quality.shadowsize = 0
    spec.visual.quality.numslices, spec.visual.quality.numstacks = 20, 8
    spec.visual.quality.numquads = 1
    sizes = np.array([spectator.SIZE, *(each.size for each in scene.robot.cameras.values())])
    spec.visual.global_.offwidth, spec.visual.global_.offheight = sizes.max(axis=0)
    spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.35] * 3, [0.35] * 3
    world = spec.worldbody
    world.add_light(
        pos=[0, 0, 3],
        dir=[0.3, 0.2, -1],
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
        diffuse=[0.45] * 3,
        castshadow=False,
    )
    floor = world.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[15, 15, 30])
    floor.pos[2] = solids.floor_height(site)
    floor.rgba = [*solids.FLOOR_COLOUR, 1]
    _add_solids(world, solids.fixed_solids(site))
    for name, container in site.containers.items():
        lid = world.add_body(name=f"lid {name}", **placement(site.regions[name].hinge()))
        stop = solids.JAMMED if name in scene.jammed else solids.LID_STOP
        hinge = lid.add_joint(name=f"lid {name}", axis=[0, 1, 0], range=[0, stop])
        _resist(hinge, solids.LID_DAMPING, solids.LID_FRICTION)
        _add_solids(lid, solids.lid_solids(container), solids.LID_MASS)
        spec.add_exclude(bodyname1="world", bodyname2=lid.name)
    _add_solids(world.add_body(name="hand", mocap=True, **placement(solids.OFFSTAGE)), solids.HAND)
    names = bodies(scene)
    for item in sorted(scene.cast, key=lambda each: bool(scene.kind_of(each).slides)):
        kind = scene.kind_of(item)
        if kind.cloth:
            cloth.add_cloth(spec, names[item.name], kind, scene.robot.arm.tcp)
            continue
        if kind.slides:
            host = spec.body(names[scene.named(item.at).name])
            body = _add_slider(spec, host, names[item.name], kind.slides)
        else:
            body = world.add_body(name=names[item.name], mocap=kind.fixed)
            if not kind.fixed:
                body.add_freejoint(name=body.name)
        parts = solids.object_solids(kind)
        _add_solids(body, parts, kind.mass)
        for number, (geom, part) in enumerate(zip(body.geoms, parts, strict=True)):
            geom.conaffinity |= cloth.TOUCHES * part.collides
            if part.corners is not None:
                geom.meshname = f"{body.name} part {number}"
                spec.add_mesh(name=geom.meshname, uservert=part.corners.ravel())
    return spec.compile()


def _add_slider(
    spec: mujoco.MjSpec, host: mujoco.MjsBody, name: str, slide: Slide
) -> mujoco.MjsBody:
    body = host.add_body(name=name, pos=slide.at)
    kind = mujoco.mjtJoint.mjJNT_SLIDE
    joint = body.add_joint(name=name, type=kind, axis=slide.by, range=[0, slide.travel])
    _resist(joint, solids.SLIDE_DAMPING, slide.friction)
    spec.add_exclude(bodyname1=host.name, bodyname2=name)
    return body


def _resist(joint: mujoco.MjsJoint, damping: float, friction: float) -> None:
    """Give a joint hard stops, and friction under which it does not creep."""
    joint.damping[0], joint.frictionloss = damping, friction
    joint.limited, joint.solref_limit = True, [2 * STEP, 1]
    joint.solimp_limit = joint.solimp_friction = [0.99, 0.999, 0.001, 0.5, 2]


def _add_solids(body: mujoco.MjsBody, parts: list[Solid], mass: float = 0.0) -> None:
    for solid in parts:
        x, y, z = np.array(solid.box.size) / 2
        geom = body.add_geom(type=_SHAPES[solid.shape], **placement(solid.box.pose))
        geom.size = [x, z, 0] if solid.shape == "cylinder" else [x, y, z]
        geom.rgba = np.clip([*solid.colour, 1], 0, 1)
        geom.contype = geom.conaffinity = int(solid.collides)
        geom.solref = [2 * STEP, 1]
    if mass:
        body.mass, body.explicitinertial = mass, True
        body.ipos, body.inertia = solids.inertia(mass, parts)


def _robot(robot: Robot, start: Pose) -> mujoco.MjSpec:
    urdf = robot.description()
    options = {"strippath": "false", "fusestatic": "false", "discardvisual": "false"}
    ElementTree.SubElement(ElementTree.SubElement(urdf, "mujoco"), "compiler", options)
    for joint in urdf.findall("joint[mimic]"):
        joint.remove(joint.findall("mimic")[0])
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
    if robot.base:
        spec.body(robot.root).add_freejoint(name="base")
    else:
        spec.body(robot.root).pos, spec.body(robot.root).quat = placement(start).values()
    fingers = [spec.joint(name).parent.name for name in robot.gripper.joints]
    for body in spec.bodies[1:]:
        for geom in body.geoms:
            geom.contype, geom.conaffinity, geom.group = 0, 1, ROBOT_GROUP
            geom.rgba = [*robot.colours.get(body.name, (0.95, 0.95, 0.95)), 1]
            geom.solref = [2 * STEP, 1]
            if body.name.endswith("caster"):
                geom.condim, geom.priority = 1, 1
            if body.name in fingers:
                geom.condim, geom.priority, geom.friction = 4, 1, [1.2, 0.008, 0.0]
                geom.solimp = [0.97, 0.99, 0.001, 0.5, 2]
    for name in driven(robot):
        joint = spec.joint(name)
        finger = name in robot.gripper.joints
        joint.armature = 0.5
        servo = spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        if name in robot.joints:
            # A torque, which the world works out. A stiff velocity servo would be integrated
            # after the contacts are solved, and that mismatch shakes a load out of the fingers.
            joint.armature = 1.0
            continue
        servo.set_to_velocity(kv=600.0 if finger else 150.0)
        if finger:
            servo.forcelimited, servo.forcerange = True, [-robot.gripper.force, robot.gripper.force]
            joint.range = [-0.002, robot.gripper.wide + 0.002]
    first, *others = robot.gripper.joints
    for other in others:
        gear = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=other, name2=first)
        gear.data[:5], gear.solref = [0, 1, 0, 0, 0], [2 * STEP, 1]
    for name, camera in robot.cameras.items():
        _, focal, _, _ = camera.intrinsics
        fovy = math.degrees(2 * math.atan(camera.size[1] / 2 / focal))
        spec.body(camera.frame).add_camera(name=name, quat=[0, 1, 0, 0], fovy=fovy)
    return spec
