"""The world model's experience in MuJoCo, and its benchmark."""
