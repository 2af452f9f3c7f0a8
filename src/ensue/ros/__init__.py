"""The ROS 2 side: nodes that convert messages and call the core."""
