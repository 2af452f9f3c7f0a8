# The move that the arm is about to make, for the guard to watch.
builtin_interfaces/Time start
# Points of the forearm and the hand along the move (map frame), and when each is reached, in
# seconds after the start.
geometry_msgs/Point[] points
float64[] times
# What the move was planned round. Depth inside these boxes is no surprise.
Box[] expected
# Nor is depth in these voxels, given as in Belief.
float32[] clutter
# How far the load reaches from the TCP, in metres.
float64 load_radius
