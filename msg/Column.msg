# One variable's values, row by row.
string name
# The number of candidates, and for a variable of the other objects their number too.
uint32[] shape
float64[] values
