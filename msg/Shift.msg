# How a fixture stands apart from the site file: turned about the map's origin (radians), and then
# moved (metres).
string fixture
float64 x
float64 y
float64 z
float64 yaw
