# A named part of an object, such as its handle.
string name
Prism shape
