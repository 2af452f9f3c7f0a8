# All that perception found in one frame of one camera.
builtin_interfaces/Time stamp
string camera
View view
Detection[] detections
