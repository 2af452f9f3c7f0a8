"""The task and its tree, latched on ``tree`` as text, for whoever joins in the midst of it."""

from rclpy.node import Node
from std_msgs.msg import String

from ensue.executive.executive import TaskRun
from ensue.executive.outline import Outline
from ensue.ros.node import LATCHED
from ensue.state.task import Progress

_LONGEST = 200


def _line(text: str) -> str:
    return " ".join(text[:_LONGEST].split())


class Bulletin:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(String, "tree", LATCHED)
        self._publisher.publish(String())
        self._heading, self._outline, self._running = "", Outline(), ""

    def begin(self, task_id: str, request: str) -> None:
        self._heading, self._outline = _line(f"task {task_id}: {request}").rstrip(":"), Outline()
        self._publisher.publish(String(data=self._heading))

    def follow(self, run: TaskRun, progress: Progress) -> None:
        for event in progress.events:
            self._outline.hear(event)
        running = "" if run.result else str(progress.action)
        if progress.events or run.result or running != self._running:
            self._running = running
            lines = self._outline.tree(run.graph.bundles if run.graph else (), running)
            if result := run.result:
                lines.append(_line(f"{result.verdict}: {result.message}"))
            self._publisher.publish(String(data="\n".join([self._heading, *lines])))
