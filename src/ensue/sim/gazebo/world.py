"""A Gazebo server stepped from Python: controllers, sensors, and ground truth kept apart."""

import importlib.util
import queue
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from ensue.motion.collisions import CollisionScene
from ensue.sim import solids
from ensue.sim.arrangement import Placed
from ensue.sim.controllers import Controllers, driven
from ensue.sim.gazebo import sdf
from ensue.sim.gazebo.topics import Topics
from ensue.sim.judge import Truth
from ensue.sim.optics import Optics
from ensue.sim.scene import Scene
from ensue.state import geometry
from ensue.state.geometry import Array, Pose

if importlib.util.find_spec("gz.sim8"):  # Harmonic, Jazzy's Gazebo, numbers its modules.
    import gz.math7 as gz_math
    import gz.sim8 as gz_sim
    from gz.msgs10.image_pb2 import Image
    from gz.msgs10.laserscan_pb2 import LaserScan
else:
    import gz.math as gz_math
    import gz.sim as gz_sim
    from gz.msgs.image_pb2 import Image
    from gz.msgs.laserscan_pb2 import LaserScan

_PIXELS = {"depth": (np.float32, 1), "color": (np.uint8, 3), "labels": (np.uint8, 3)}


def _matrix(pose: Any) -> Pose:
    turn = pose.rot()
    rotation = Rotation.from_quat([turn.x(), turn.y(), turn.z(), turn.w()]).as_matrix()
    return geometry.rigid(rotation, [pose.x(), pose.y(), pose.z()])


class GazeboWorld:
    def __init__(
        self,
        scene: Scene,
        placed: list[Placed],
        folder: Path,
        spectate: bool,
        gui: bool,
        optics: Optics,
        labelled: bool,
    ) -> None:
        self._scene, self._robot, self._optics = scene, scene.robot, optics
        self._delayed: list[tuple[str, str, float, Any]] = []
        self.controllers = Controllers(scene.robot)
        self.positions = self.controllers.start.copy()
        """Of the driven joints, as of the last step."""
        self._steps = self._stop = 0
        self._joints: list[Any] = []
        self._kinematics = CollisionScene(scene.robot)
        self._present = [each.item.name for each in placed]
        self._meddling: list[Callable[[Any], None]] = []
        """What disturbances have asked for, to be done before the next step."""
        self._inbox: queue.SimpleQueue[tuple[str, str, Any]] = queue.SimpleQueue()
        self._topics = Topics(gz_sim.__file__)
        self._fixture = gz_sim.TestFixture(
            str(sdf.write_world(scene, placed, folder, spectate, gui, optics))
        )
        this = weakref.proxy(self)  # Gazebo never lets go of a callback.
        self._fixture.on_pre_update(lambda _, ecm: this._control(ecm))
        self._fixture.finalize()
        for index, name in enumerate(scene.robot.cameras):
            self._listen(f"/camera_{index}/depth_image", Image, name, "depth")
            self._listen(f"/camera_{index}/image", Image, name, "color")
            if labelled:
                self._listen(f"/camera_{index}_labels/labels_map", Image, name, "labels")
        self._listen("/guard", Image, "guard", "depth")
        self._listen("/lidar", LaserScan, "lidar", "scan")
        if spectate:
            self._listen("/spectator", Image, "", "color")

    def _listen(self, topic: str, kind: Any, sensor: str, part: str) -> None:
        inbox = self._inbox
        self._topics.subscribe(topic, lambda data: inbox.put((sensor, part, kind.FromString(data))))

    def close(self) -> None:
        self._topics.close()

    @property
    def now(self) -> float:
        return round(self._steps * sdf.STEP, 6)

    def advance(self, seconds: float) -> None:
        count = round(seconds / sdf.STEP)
        self._stop = self._steps + count
        self._fixture.server().run(True, count, False)
        if self._steps != self._stop:
            raise RuntimeError("Gazebo has stopped stepping")

    def readings(self) -> Iterator[tuple[str, str, float, Any]]:
        """What the sensors have produced: sensor, part, time, and the pixels or the ranges."""
        while not self._inbox.empty():
            sensor, part, data = self._inbox.get()
            stamp = round(data.header.stamp.sec + data.header.stamp.nsec * 1e-9, 6)
            if part == "scan":
                yield sensor, part, stamp, list(data.ranges)
            else:
                dtype, channels = _PIXELS[part]
                pixels = np.frombuffer(data.data, dtype).reshape(data.height, data.width, channels)
                self._delayed.append((sensor, part, stamp, self._sensed(sensor, part, pixels)))
        while self._delayed and self._delayed[0][2] + self._optics.latency <= self.now + 1e-6:
            yield self._delayed.pop(0)

    def _sensed(self, sensor: str, part: str, pixels: Any) -> Any:
        if part == "color":
            return self._optics.colours(pixels) if sensor else pixels
        if part == "labels":
            return pixels[..., 0]
        camera = sensor if sensor in self._robot.cameras else self._robot.guard.camera
        stride = self._robot.cameras[camera].size[0] / pixels.shape[1]
        return self._optics.depth(camera, pixels[..., 0], stride)

    def _bind(self, ecm: Any) -> None:
        world = gz_sim.World(gz_sim.world_entity(ecm))

        def model(name: str) -> Any:
            return gz_sim.Model(world.model_by_name(ecm, name))

        def joint(owner: Any, name: str) -> Any:
            found = gz_sim.Joint(owner.joint_by_name(ecm, name))
            found.enable_position_check(ecm, True)
            return found

        robot = model(sdf.ROBOT)
        self._base = gz_sim.Link(robot.canonical_link(ecm))
        self._joints = [joint(robot, name) for name in driven(self._robot)]
        for each, position in zip(self._joints, self.positions, strict=True):
            each.reset_position(ecm, [position])
        self._hand, self._sun = model("hand"), gz_sim.Light(world.light_by_name(ecm, "sun"))
        lids = enumerate(self._scene.layout.containers)
        self._hinges = {name: joint(model(f"lid_{index}"), "hinge") for index, name in lids}
        self._models = {each.name: model(f"object_{i}") for i, each in enumerate(self._scene.cast)}
        self._slides = [
            (joint(self._models[each.name], "slide"), slide)
            for each in self._scene.cast
            if (slide := self._scene.kind_of(each).slides) and slide.latch
        ]

    def _control(self, ecm: Any) -> None:
        """Before each physics step. Targets sent any less often would walk the base."""
        self._steps += 1
        if not self._joints:
            self._bind(ecm)
            return
        self.positions = np.array([joint.position(ecm)[0] for joint in self._joints])
        velocities = self.controllers.step(self.positions, sdf.STEP)
        for joint, velocity in zip(self._joints, velocities.tolist(), strict=True):
            joint.set_velocity(ecm, [velocity])
        for joint, slide in self._slides:
            joint.set_force(ecm, [solids.spring(slide, joint.position(ecm)[0])])
        while self._meddling:
            self._meddling.pop(0)(ecm)
        if self._steps == self._stop:
            self._read_truth(ecm)

    # Ground truth, for the judge and the disturbances.

    def _read_truth(self, ecm: Any) -> None:
        self._poses = {
            name: gz_sim.Link(self._models[name].canonical_link(ecm)).world_pose(ecm)
            for name in self._present
        }
        self._lids = {name: hinge.position(ecm)[0] for name, hinge in self._hinges.items()}
        self._base_pose = self._base.world_pose(ecm)

    def truth(self) -> Truth:
        poses = {name: _matrix(pose) for name, pose in self._poses.items()}
        return Truth(poses, self._lids, self.tcp_at(self.positions[: len(self._robot.joints)]))

    def tcp_at(self, joints: Array) -> Array:
        self._kinematics.base = _matrix(self._base_pose) if self._robot.base else self._scene.start
        return self._kinematics.pose(joints)[:3, 3]

    def _put(self, model: Any, pose: Pose) -> None:
        where = gz_math.Pose3d(*sdf.pose_numbers(pose))
        self._meddling.append(lambda ecm: model.set_world_pose_cmd(ecm, where))

    def teleport(self, name: str, pose: Pose) -> None:
        if name not in self._present:
            self._present.append(name)
        self._put(self._models[name], pose)

    def set_lid(self, container: str, angle: float) -> None:
        self._meddling.append(lambda ecm: self._hinges[container].reset_position(ecm, [angle]))

    def show_hand(self, position: Array | None) -> None:
        self._put(self._hand, solids.OFFSTAGE if position is None else geometry.pose(*position))

    def set_light(self, level: float) -> None:
        self._meddling.append(lambda ecm: self._sun.set_intensity(ecm, level))
