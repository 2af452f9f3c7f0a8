"""Kinematics, collision-free arm paths, grasps, base routes and localisation."""
