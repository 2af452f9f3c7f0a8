# A named value.
string name
Value value
