# One causal variable, such as at(mug#1), and when it was last observed.
string name
string[] args
Value value
builtin_interfaces/Time observed
string unit
