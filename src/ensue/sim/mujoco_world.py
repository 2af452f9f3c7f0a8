"""MuJoCo as a robot in the same process: sensors and controllers, and ground truth kept apart."""

import os

os.environ.setdefault("MUJOCO_GL", "egl")

import functools

import mujoco
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from ensue.local.hardware import Images
from ensue.motion.collisions import CollisionScene
from ensue.sim import mujoco_model, solids, spectator
from ensue.sim.arrangement import Placed, waiting_pose
from ensue.sim.cloth import Sheet
from ensue.sim.controllers import Controllers, driven
from ensue.sim.judge import Truth
from ensue.sim.optics import Optics
from ensue.sim.pinch import Pinch
from ensue.sim.scene import Scene
from ensue.state import geometry
from ensue.state.geometry import Array, Pose, View

_CONTROL_STEPS = 5
"""Physics steps for each step of the controllers."""
_PHOTOGRAPH = (360, 270)


@functools.cache
def _opengl() -> mujoco.GLContext:
    """One context for the life of the process."""
    return mujoco.GLContext(64, 64)


def _apply(optics: Optics, model: mujoco.MjModel) -> None:
    for index, body in enumerate(model.geom_bodyid):
        colour = model.geom_rgba[index, :3]
        colour[:] = optics.paint(model.body(body).name, tuple(colour))
    for index, colour in enumerate(model.flex_rgba[:, :3]):
        name = mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_FLEX, index)
        colour[:] = optics.paint(name, tuple(colour))
    for lamp in (model.light_diffuse[0], model.vis.headlight.ambient, model.vis.headlight.diffuse):
        lamp *= optics.light
    model.light_dir[0] += optics.slant
    for camera in map(model.camera, range(model.ncam)):
        mount = optics.mount(camera.name)
        turn = Rotation.from_matrix(mount[:3, :3]) * Rotation.from_quat(
            camera.quat, scalar_first=True
        )
        camera.pos, camera.quat = mount[:3, 3], turn.as_quat(scalar_first=True)


class MujocoWorld:
    def __init__(self, scene: Scene, placed: list[Placed], optics: Optics | None = None) -> None:
        self._scene, self._robot, self._optics = scene, scene.robot, optics or Optics()
        self._model = model = mujoco_model.build(scene)
        _apply(self._optics, model)
        self._data = data = mujoco.MjData(model)
        self.controllers = Controllers(scene.robot)
        self._driven = np.array([model.joint(name).qposadr[0] for name in driven(scene.robot)])
        self._arm = np.array([model.joint(name).dofadr[0] for name in scene.robot.joints])
        self._bodies = mujoco_model.bodies(scene)
        kinds = scene.layout.domain.kinds
        self._sheets = {
            body: Sheet(model, data, body, kinds[item.kind])
            for item, body in zip(scene.cast, self._bodies.values(), strict=True)
            if kinds[item.kind].cloth
        }
        sheets = list(self._sheets.values())
        self._pinch = Pinch(model, data, scene.robot, sheets) if sheets else None
        self._slides = {
            self._bodies[each.name]: slide
            for each in scene.cast
            if (slide := scene.kind_of(each).slides)
        }
        self._light = model.light_diffuse[0].copy()
        self._present: list[str] = []
        data.qpos[self._driven] = self.controllers.start
        if scene.robot.base:
            self._put("base", scene.start)
        for index, body in enumerate(self._bodies.values()):
            self._put(body, waiting_pose(index))
        for each in placed:
            self.teleport(each.item.name, each.pose)
        mujoco.mj_forward(model, data)
        self._labels = np.zeros(model.ngeom, np.uint16)
        self._sheet_labels = []
        for body, label in zip(self._bodies.values(), scene.labels, strict=True):
            if body in self._sheets:
                self._sheet_labels.append(label)
            else:
                self._labels[model.geom_bodyid == model.body(body).id] = label
        _opengl().make_current()
        self._graphics = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._graphics.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._graphics)
        self._view = mujoco.MjvScene(model, model.ngeom + 10)
        self._options = mujoco.MjvOption()
        self._options.flags[mujoco.mjtVisFlag.mjVIS_FLEXEDGE] = False

    def close(self) -> None:
        self._graphics.free()

    @property
    def now(self) -> float:
        return round(float(self._data.time), 6)

    def advance(self, seconds: float) -> None:
        dt = _CONTROL_STEPS * mujoco_model.STEP
        data, arm = self._data, self._arm
        push, torque = np.zeros((2, self._model.nv))
        for _ in range(round(seconds / dt)):
            data.ctrl[:] = wanted = self.controllers.step(data.qpos[self._driven], dt)
            push[arm] = (wanted[: len(arm)] - data.qvel[arm]) / dt
            mujoco.mj_mulM(self._model, data, torque, push)
            data.ctrl[: len(arm)] = torque[arm] + data.qfrc_bias[arm]
            for name, slide in self._slides.items():
                joint = data.joint(name)
                joint.qfrc_applied[:] = solids.spring(slide, joint.qpos[0])
            mujoco.mj_step(self._model, data, _CONTROL_STEPS)
            if self._pinch:
                self._pinch.step()
        mujoco.mj_kinematics(self._model, self._data)

    # What a real robot's drivers would give.

    def joints(self) -> Array:
        return self._data.qpos[self._driven[: len(self._arm) + len(self._robot.gripper.joints)]]

    def efforts(self) -> Array:
        return self._data.qfrc_actuator[self._arm]

    def odometry(self) -> Pose:
        return self.controllers.base.odometry if self.controllers.base else np.eye(4)

    def scan(self) -> Array:
        lidar = self._robot.base and self._robot.base.lidar
        assert lidar
        angles = np.linspace(-lidar.fov / 2, lidar.fov / 2, lidar.beams)
        rays = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(lidar.beams)])
        frame = self._pose(lidar.frame)
        groups = (np.arange(6) != mujoco_model.ROBOT_GROUP).astype(np.uint8)
        hits, ranges = np.zeros(lidar.beams, np.int32), np.zeros(lidar.beams)
        mujoco.mj_multiRay(
            self._model, self._data, frame[:3, 3].copy(), (rays @ frame[:3, :3].T).ravel(),
            groups, True, -1, hits, ranges, None, lidar.beams, lidar.range,
        )  # fmt: skip
        return (rays[:, :2] * ranges[:, None])[(ranges > 0) & (ranges < lidar.range)]

    def capture(self, name: str, part: str = "labels") -> Images:
        camera, optics = self._robot.cameras[name], self._optics
        colours, depth = self._render(self._mounted(name), *camera.size, segment=part == "labels")
        depth = optics.depth(name, depth)
        if part != "labels":
            return Images(camera.intrinsics, depth, None, optics.colours(colours), optics.latency)
        shown = self._view.geoms[: self._view.ngeom]
        labels = np.zeros(256 * 256, np.uint16)
        for geom in shown:
            if geom.objtype == mujoco.mjtObj.mjOBJ_GEOM:
                labels[geom.segid + 1] = self._labels[geom.objid]
            elif geom.objtype == mujoco.mjtObj.mjOBJ_FLEX:
                labels[geom.segid + 1] = self._sheet_labels[geom.objid]
        ids = colours[..., 0] + (colours[..., 1].astype(np.uint16) << 8)
        return Images(camera.intrinsics, depth, labels[ids], latency=optics.latency)

    def film(self, name: str) -> NDArray[np.uint8]:
        """A camera's colours with no noise drawn, so that keeping them cannot change a run."""
        return self._render(self._mounted(name), *self._robot.cameras[name].size, segment=False)[0]

    def glimpse(self) -> Images:
        camera, name = self._robot.guard_camera, self._robot.guard.camera
        depth = self._render(self._mounted(name), *camera.size, segment=True)[1]
        depth = self._optics.depth(name, depth, self._robot.cameras[name].size[0] / camera.size[0])
        return Images(camera.intrinsics, depth, latency=self._optics.latency)

    def _mounted(self, name: str) -> mujoco.MjvCamera:
        camera = mujoco.MjvCamera()
        camera.type = mujoco.mjtCamera.mjCAMERA_FIXED
        camera.fixedcamid = self._model.camera(name).id
        return camera

    def _render(
        self, camera: mujoco.MjvCamera, width: int, height: int, segment: bool
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        model, view = self._model, self._view
        mujoco.mj_camlight(model, self._data)
        mujoco.mj_flex(model, self._data)
        mujoco.mjv_updateScene(
            model, self._data, self._options, None, camera, mujoco.mjtCatBit.mjCAT_ALL, view
        )
        view.flags[:] = 0
        view.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = True
        view.flags[mujoco.mjtRndFlag.mjRND_SEGMENT] = segment
        view.flags[mujoco.mjtRndFlag.mjRND_IDCOLOR] = segment
        frame = mujoco.MjrRect(0, 0, width, height)
        colours = np.empty((height, width, 3), np.uint8)
        buffer = np.empty((height, width), np.float32)
        mujoco.mjr_render(frame, view, self._graphics)
        mujoco.mjr_readPixels(colours, buffer, frame, self._graphics)
        near, far = np.float32(model.vis.map.znear), np.float32(model.vis.map.zfar)
        depth = near * far / (near + buffer[::-1] * (far - near))
        return colours[::-1], depth.astype(np.float32, copy=False)

    # Ground truth, for the judge, the disturbances and the animation.

    def _pose(self, body: str) -> Pose:
        if body in self._sheets:
            return self._sheets[body].pose
        found = self._data.body(body)
        return geometry.rigid(found.xmat.reshape(3, 3), found.xpos)

    def truth(self) -> Truth:
        held = self._pinch and self._pinch.held
        pinched = (name for name, body in self._bodies.items() if self._sheets.get(body) is held)
        return Truth(
            {name: self._pose(self._bodies[name]) for name in self._present},
            {
                name: float(self._data.joint(f"lid {name}").qpos[0])
                for name in self._scene.layout.containers
            },
            self._pose(self._robot.arm.tcp)[:3, 3],
            next(pinched) if held else None,
        )

    def _put(self, name: str, pose: Pose) -> None:
        """Move the base or an object. What slides in another goes with that."""
        data, (position, turn) = self._data, mujoco_model.placement(pose).values()
        if name in self._slides:
            return
        if sheet := self._sheets.get(name):
            if self._pinch and self._pinch.held is sheet:
                self._pinch.let_go()
            sheet.lay(pose)
        elif name != "base" and (fixed := self._model.body(name).mocapid[0]) >= 0:
            data.mocap_pos[fixed], data.mocap_quat[fixed] = position, turn
        else:
            free = data.joint(name)
            free.qpos[:3], free.qpos[3:], free.qvel[:] = position, turn, 0

    def teleport(self, name: str, pose: Pose) -> None:
        if name not in self._present:
            self._present.append(name)
        self._put(self._bodies[name], pose)

    def set_lid(self, container: str, angle: float) -> None:
        hinge = self._data.joint(f"lid {container}")
        hinge.qpos[:], hinge.qvel[:] = angle, 0

    def show_hand(self, position: Array | None) -> None:
        self._data.mocap_pos[0] = solids.OFFSTAGE[:3, 3] if position is None else position

    def set_light(self, level: float) -> None:
        self._model.light_diffuse[0] = level * self._light

    def tcp_at(self, joints: Array) -> Array:
        self._kinematics.base = self._pose(self._robot.root)
        return self._kinematics.pose(joints)[:3, 3]

    @functools.cached_property
    def _kinematics(self) -> CollisionScene:
        return CollisionScene(self._robot)

    def photograph(
        self, target: Array, azimuth: float, elevation: float, distance: float
    ) -> tuple[View, NDArray[np.uint8]]:
        """From a small ideal camera that looks down at a point. The angles are in degrees."""
        camera, (width, height) = mujoco.MjvCamera(), _PHOTOGRAPH
        camera.lookat, camera.distance = target, distance
        camera.azimuth, camera.elevation = azimuth, -elevation
        mujoco.mj_kinematics(self._model, self._data)
        colours, depth = self._render(camera, width, height, segment=False)
        eye = self._view.camera[0]
        axes = np.column_stack([np.cross(eye.forward, eye.up), -eye.up, eye.forward])
        pose = geometry.rigid(axes, target - distance * eye.forward)
        focal = height / 2 / np.tan(np.radians(self._model.vis.global_.fovy) / 2)
        return View(pose, (focal, focal, (width - 1) / 2, (height - 1) / 2), depth), colours

    def picture(self) -> NDArray[np.uint8]:
        """The spectator's view."""
        view = self._scene.layout.spectator
        camera, (x, y, z) = mujoco.MjvCamera(), np.subtract(view.target, view.eye)
        camera.lookat, camera.distance = np.array(view.target), np.linalg.norm((x, y, z))
        camera.azimuth, camera.elevation = np.degrees(
            [np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]
        )
        return self._render(camera, *spectator.SIZE, segment=False)[0]
