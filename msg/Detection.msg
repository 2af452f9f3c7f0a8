# An object in one camera frame.
string kind
Prism shape
# False if part of the object's top may be hidden, so that the outline may be too small.
bool whole
# The width of a pixel at the object, in metres.
float64 resolution
Part[] parts
