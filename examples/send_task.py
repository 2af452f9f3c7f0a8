#!/usr/bin/env python3
"""A node that gives Ensue a task and follows it: ``send_task.py "put the mugs in the box"``."""

import sys

import rclpy

from ensue.ros.tasks import Tasks

rclpy.init()
node = rclpy.create_node("send_task")
task = Tasks(node).send(sys.argv[1], on_event=lambda event: print(f"{event.kind}: {event.message}"))
node.create_timer(600.0, task.cancel)
rclpy.spin_until_future_complete(node, task.future)
print(f"{task.result.verdict}: {task.result.message}")
sys.exit(not task.result.success)
