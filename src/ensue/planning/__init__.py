"""From a goal and a belief to a validated plan and its task graph."""
