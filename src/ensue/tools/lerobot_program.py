"""Runs a LeRobot policy, as a program of its own: ``python lerobot_program.py FOLDER``.

It imports nothing of Ensue's, so it can run in the environment that the policy was trained in.
Each line of JSON on its input is an observation, and gets a line with the next actions. Its first
line says that it is ready. A line with ``error`` is its last.
"""

import base64
import json
import os
import sys
from collections.abc import Callable
from typing import Any

_MOST_ACTIONS = 100


def load(folder: str) -> Callable[[dict[str, Any]], list[list[float]]]:
    import numpy as np
    import torch
    from lerobot.configs.policies import PreTrainedConfig
    from lerobot.policies.factory import get_policy_class, make_pre_post_processors
    from lerobot.policies.utils import prepare_observation_for_inference

    config = PreTrainedConfig.from_pretrained(folder)  # It picks a device that this machine has.
    if hasattr(config, "pretrained_backbone_weights"):
        config.pretrained_backbone_weights = None  # A pickle, whose weights would be replaced.
    if getattr(config, "temporal_ensemble_coeff", None) is not None:
        config.temporal_ensemble_coeff, config.n_action_steps = None, config.chunk_size
    steps = getattr(config, "n_action_steps", None) or config.action_chunk_size
    policy = get_policy_class(config.type).from_pretrained(folder, config=config, strict=True)
    device = {"device_processor": {"device": config.device}}
    before, after = make_pre_post_processors(config, folder, preprocessor_overrides=device)
    torch.manual_seed(0)

    def act(asked: dict[str, Any]) -> list[list[float]]:
        seen: dict[str, Any] = {"observation.state": np.array(asked["state"], np.float32)}
        for key, data in asked["images"].items():
            _, height, width = config.input_features[key].shape
            pixels = np.frombuffer(bytearray(base64.b64decode(data)), np.uint8)
            seen[key] = pixels.reshape(height, width, 3)
        for each in (policy, before, after):
            each.reset()  # The arm has come to rest, so what went before is no history of this.
        with torch.inference_mode():
            device = torch.device(config.device)
            batch = before(prepare_observation_for_inference(seen, device, asked["task"]))
            actions = (policy.select_action(dict(batch)) for _ in range(min(steps, _MOST_ACTIONS)))
            return [after(each)[0].tolist() for each in actions]

    return act


def main() -> None:
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Libraries print.
    try:
        act = load(sys.argv[1])
        print("{}", file=answers)
        for line in questions:
            print(json.dumps({"actions": act(json.loads(line))}), file=answers)
    except Exception as error:
        lacks = isinstance(error, ModuleNotFoundError) and error.name == "lerobot"
        print(
            json.dumps({"error": f"{type(error).__name__}: {error}", "lacks": lacks}), file=answers
        )


if __name__ == "__main__":
    main()
