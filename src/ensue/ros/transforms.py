"""The transform buffer, fed from a live graph."""

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from ensue.model.robot_parts import Topics
from ensue.ros.node import EVERY
from ensue.ros.transform_buffer import TransformBuffer

STATIC = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Transforms(TransformBuffer):
    def __init__(self, node: Node, topics: Topics) -> None:
        super().__init__()
        node.create_subscription(TFMessage, topics.tf, self.keep, EVERY)
        node.create_subscription(TFMessage, topics.tf_static, self.keep_static, STATIC)
