# A target for a causal variable, such as at(mug#1) = box. It is true, false or unknown.
string name
string[] args
# One of = != >= <=
string relation
Value target
# For numbers, in the variable's unit.
float64 tolerance
