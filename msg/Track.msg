# An object followed over time. It is remembered while out of view.
string id
string kind
Prism shape
bool whole
float64 resolution
# Where it was last known to be: a region, another object that carries it, or "gripper".
string region
# True if that place has since been seen without it.
bool lost
builtin_interfaces/Time first_seen
builtin_interfaces/Time last_seen
Part[] parts
