# A small picture of what a camera showed, which the planner keeps for a task's report.
builtin_interfaces/Time stamp
string camera
# The optical frame in the map frame.
geometry_msgs/Pose pose
# fx, fy, cx, cy in pixels.
float64[] intrinsics
uint32 width
uint32 height
uint8[] jpeg
