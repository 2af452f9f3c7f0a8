#!/usr/bin/env python3
"""A py_trees tree that tidies up, and drops that to fetch the spam when ``doorbell`` is true."""

import py_trees
import rclpy
from py_trees.common import Status
from rclpy.node import Node
from std_msgs.msg import Bool

from ensue.ros.behaviour import EnsueTask
from ensue.ros.tasks import Tasks


class Rung(py_trees.behaviour.Behaviour):
    def setup(self, **kwargs) -> None:
        self._rung = False
        kwargs["node"].create_subscription(Bool, "doorbell", self._hear, 1)

    def _hear(self, message: Bool) -> None:
        self._rung = message.data

    def update(self) -> Status:
        return Status.SUCCESS if self._rung else Status.FAILURE


def grow(node: Node) -> py_trees.trees.BehaviourTree:
    serve = EnsueTask("serve", "put the spam on the table")
    visitor = py_trees.composites.Sequence("visitor", True, [Rung("rung?"), serve])
    tidy = EnsueTask("tidy", "put the mugs in the box")
    tree = py_trees.trees.BehaviourTree(py_trees.composites.Selector("day", False, [visitor, tidy]))
    tree.setup(node=node, tasks=Tasks(node))
    return tree


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("household")
    tree = grow(node)
    while tree.root.status not in (Status.SUCCESS, Status.FAILURE):
        rclpy.spin_once(node, timeout_sec=0.1)
        tree.tick()
    print(py_trees.display.unicode_tree(tree.root, show_status=True))
