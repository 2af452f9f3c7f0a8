# How far a container's lid stands open, in radians.
string container
float64 angle
builtin_interfaces/Time observed
