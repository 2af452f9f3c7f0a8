"""Pages and pictures that explain a run or a benchmark."""
