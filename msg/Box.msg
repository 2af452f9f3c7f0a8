# A cuboid in the map frame: its centre, and its full side lengths in metres.
geometry_msgs/Pose pose
float64[] size
