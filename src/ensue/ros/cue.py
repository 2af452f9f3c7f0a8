"""Starts the scripted demonstrator in a simulator's process, and hears when it is done."""

from rclpy.node import Node
from std_msgs.msg import Empty

from ensue.ros.node import LATCHED

BEGIN, DONE = "demonstrate", "demonstrated"


class Cue:
    def __init__(self, node: Node) -> None:
        self.done: list[Empty] = []
        self._begin = node.create_publisher(Empty, BEGIN, LATCHED)
        node.create_subscription(Empty, DONE, self.done.append, LATCHED)

    def give(self) -> None:
        self._begin.publish(Empty())
