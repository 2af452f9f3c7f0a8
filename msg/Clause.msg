# One part of a goal, such as "every mug in the box". It also applies to objects found later.
# A kind, a property such as "grocery", an object's id, or "object" for anything.
string what
# The variable to set for each such object, and its target: for "at", a region or a kind of tray.
string variable "at"
Value target
# "all", "the" (there must be exactly `count`) or "some" (any `count` of them).
string quantifier "all"
uint32 count 1
# Kinds, properties or ids to leave out.
string[] excluding
# Only objects for which these variables had these values, such as at = table.
Parameter[] where
# Clauses of a lower step are brought about first.
uint32 step
