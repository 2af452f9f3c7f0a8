# What a causal variable holds. `type` says which field is in use.
uint8 UNKNOWN=0
uint8 BOOLEAN=1
uint8 NUMBER=2
uint8 SYMBOL=3
uint8 type
bool boolean
float64 number
string symbol
