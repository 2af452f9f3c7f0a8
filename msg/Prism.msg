# An upright solid in the map frame: a convex outline between two heights, in metres.
geometry_msgs/Polygon outline
float64 bottom
float64 top
# x, y, z of points on its upper surface; empty for an object that fills the prism.
float32[] relief
