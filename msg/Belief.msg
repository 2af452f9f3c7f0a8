# The causal state: all that the robot believes, from its sensors alone.
builtin_interfaces/Time stamp
# Every camera has contributed a frame taken at or after this time.
builtin_interfaces/Time looked
Track[] objects
Lid[] lids
Variable[] variables
