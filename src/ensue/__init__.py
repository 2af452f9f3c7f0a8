"""Ensue: a task executive for ROS 2 mobile manipulators."""
