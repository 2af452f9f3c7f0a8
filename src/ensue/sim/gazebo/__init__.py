"""Gazebo as a robot: the world, the physics, and the process that looks like its drivers."""
