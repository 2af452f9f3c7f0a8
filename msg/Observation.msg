# All that perception found in one frame of one camera.
builtin_interfaces/Time stamp
string camera
View view
Detection[] detections
# True only for a simulator's labels and perfect depth. Otherwise a change needs a second frame.
bool exact
# Further away than this, in metres, a small object may go unseen.
float64 sight
