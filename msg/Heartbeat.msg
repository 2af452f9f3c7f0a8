# Sent by every node at 5 Hz on the steady clock, and at once when anything in it changes.
# Differs each time the node is started.
uint32 life
# The node has the arm or the base on the move.
bool moving
# From the verifier alone: why nothing may move, or else empty.
string trouble
# That trouble is one of the robot file's interlocks, and must latch a pause.
bool interlock
