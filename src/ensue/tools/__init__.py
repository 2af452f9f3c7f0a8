"""The tools that move the robot. Each is started, polled and cancelled, and never blocks."""
