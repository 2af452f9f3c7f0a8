"""From a few demonstrations to the declarations and the tools of a task."""
