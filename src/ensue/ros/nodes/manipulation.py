"""The manipulation node: the arm's tools, planned by MoveIt or by the embedded planner."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import roboplan.rrt  # noqa: F401  # Now, rather than in the midst of the first search.
from ensue_ros import msg
from std_msgs.msg import Bool, String

from ensue.motion.arm import ArmPlanner
from ensue.motion.collisions import CollisionScene
from ensue.ros.controllers import Controllers
from ensue.ros.convert import encode
from ensue.ros.foresight import RemoteModel
from ensue.ros.node import LATCHED, needing, spin
from ensue.ros.pictures import Pictures
from ensue.ros.tool_node import ToolNode
from ensue.state.calls import Fault
from ensue.state.intent import Intent
from ensue.tools.manipulation import Manipulation
from ensue.tools.own_policies import OwnPolicies


class ManipulationNode(ToolNode):
    def __init__(self) -> None:
        super().__init__("manipulation", self._recall_grip)
        seed = self.setting("seed", 0, "Seeds the search for grasps and paths.", (0, 2**63 - 1))
        scene, rng = CollisionScene(self.robot), np.random.default_rng(seed)
        if self.back_end("arm_planner") == "moveit":
            with needing("arm_planner is moveit", "moveit_py"):
                from ensue.ros.moveit import MoveItPlanner
            planner: ArmPlanner = MoveItPlanner(self, scene, rng)
        else:
            planner = ArmPlanner(scene, rng)
        self._controllers = Controllers(self, self.robot)
        self._policies = OwnPolicies(self.robot, ThreadPoolExecutor(1), Pictures(self).since)
        self._core = Manipulation(
            planner, self.site, self._controllers, self, self.repertoire, self._policies
        )
        if self.setting("foresight", True, "Whether the tools consult the world model."):
            self._core.arm.foresight = RemoteModel(self)
        self._mover, self._spread = self._core.arm.mover, self.memo("spread", float)
        self._mover.on_spread = self._spread.write
        self._announced: bool | None = None
        self._squeezing = self.create_publisher(Bool, "squeezing", LATCHED)
        self.blocked, self.stops = False, 0
        self._intents = self.create_publisher(msg.Intent, "intent", LATCHED)
        self.create_subscription(Bool, "blocked", self._note_guard, LATCHED)
        self.create_subscription(String, "trajectory_execution_event", self._obey, 1)
        self.offer(self._core)

    def _recall_grip(self) -> None:
        if self._announced is None and (body := self.posture.body()):
            self._mover.recall(self._spread.read() or 0.0, body)
            self._announce_grip()

    def _announce_grip(self) -> None:
        if self._mover.squeezing != self._announced:
            self._announced = bool(self._mover.squeezing)
            self._squeezing.publish(Bool(data=self._announced))

    def _obey(self, event: String) -> None:
        """MoveIt's way of stopping an arm, as from the button in RViz."""
        if event.data == "stop":
            self._core.halt(Fault.CONTROLLER, "MoveIt's stop event came")

    def _note_guard(self, blocked: Bool) -> None:
        self.blocked = blocked.data
        self.stops += blocked.data

    def expect(self, intent: Intent) -> None:
        self._intents.publish(encode(intent, msg.Intent))

    def tick(self) -> None:
        self._recall_grip()
        super().tick()
        self.heart.tell(moving=self._controllers.moving)
        if self._announced is not None:
            self._announce_grip()

    def wind_down(self) -> bool:
        if stopped := super().wind_down():
            self._policies.close()
        return stopped


if __name__ == "__main__":
    spin(ManipulationNode)
