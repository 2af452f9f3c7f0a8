# What one camera measured, for telling "not there" from "not in sight".
# The optical frame in the map frame.
geometry_msgs/Pose pose
# fx, fy, cx, cy in pixels.
float64[] intrinsics
sensor_msgs/Image depth
