"""From camera frames to observations, and from observations to the belief."""
