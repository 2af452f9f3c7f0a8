#!/usr/bin/env python3
"""A node that gives Ensue a task and follows it: ``send_task.py "put the mugs in the box"``."""

import sys

import rclpy
from ensue_ros.action import RunTask
from rclpy.action import ActionClient


def show(message: RunTask.Impl.FeedbackMessage) -> None:
    for event in message.feedback.events:
        print(f"{event.kind}: {event.message}")


def main() -> int:
    rclpy.init()
    node = rclpy.create_node("send_task")
    client = ActionClient(node, RunTask, "run_task")
    if not client.wait_for_server(timeout_sec=30.0):
        sys.exit("Ensue's planner is not up")
    sent = client.send_goal_async(RunTask.Goal(request=sys.argv[1], user="example"), show)
    rclpy.spin_until_future_complete(node, sent)
    if not sent.result().accepted:
        sys.exit("rejected: another task is running")
    ended = sent.result().get_result_async()
    rclpy.spin_until_future_complete(node, ended)
    result = ended.result().result
    print(f"success={result.success} error_code={result.error_code}: {result.message}")
    return 0 if result.success else 1


if __name__ == "__main__":
    sys.exit(main())
