"""The same core objects as the ROS graph runs, wired together in one process."""
