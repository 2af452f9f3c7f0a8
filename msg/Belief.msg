# The causal state: all that the robot believes, from its sensors alone.
builtin_interfaces/Time stamp
# Every camera has contributed a frame taken at or after this time.
builtin_interfaces/Time looked
Track[] objects
Lid[] lids
Variable[] variables
# The fixtures that depth shows to be elsewhere than the site file says.
Shift[] shifts
# x, y, z of the middle of each 3 cm voxel that holds depth which nothing explains (map frame).
float32[] clutter
