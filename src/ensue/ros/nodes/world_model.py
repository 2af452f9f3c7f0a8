"""The world model node: candidate actions in, their predicted outcomes out. It imports no torch."""

from pathlib import Path

from ensue_ros.srv import Predict

from ensue.ros.foresight import SERVICE, answer
from ensue.ros.node import EnsueNode, spin
from ensue.world_model.library import WorldModel


class WorldModelNode(EnsueNode):
    def __init__(self) -> None:
        super().__init__("world_model")
        folder = self.setting("weights", "", "A folder of weights, in place of the shipped ones.")
        model = WorldModel(Path(folder).expanduser() if folder else None)
        for error in model.refused.values():
            self.get_logger().error(str(error))
        self.create_service(Predict, SERVICE, lambda request, _: answer(model, request))


if __name__ == "__main__":
    spin(WorldModelNode)
