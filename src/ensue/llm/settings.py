"""The names of the options for a model. It imports little, so that ``ensue --help`` is quick."""

from typing import Any

KEY = "ENSUE_API_KEY"
"""Not the client's own variable: a key meant for one provider must not go to any server named."""
CLASSICAL = "classical"
PLANNERS = (CLASSICAL, "goal", "plan")
SETTINGS: dict[str, tuple[Any, str]] = {
    "server": ("", "The address of an OpenAI-compatible API."),
    "model": ("", "The model's name on that server."),
    "prompt": ("zero-shot", "zero-shot, or in-context to add worked examples."),
    "vision": (False, "Whether to send the cameras' images too."),
    "temperature": (0.0, "The sampling temperature."),
    "max_tokens": (4096, "The most for one answer."),
    "timeout": (300.0, "Seconds to wait for one answer."),
    "retries": (3, "Further tries after a call has failed."),
}
"""The default and the description of each option that goes with a model."""
ROS_NAMES = {"planner": "task_planner"} | {name: f"llm_{name}" for name in SETTINGS}
"""Launch arguments are shared with whatever includes the file, where ``model`` is often a URDF."""
