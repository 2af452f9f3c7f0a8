# The one calling format of all tools.
string name
# Ids of objects and names of regions.
string[] args
Parameter[] parameters
