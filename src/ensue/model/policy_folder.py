"""The folder of a LeRobot policy: what it takes and gives, and that loading it runs none of it."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ensue.model import files
from ensue.model.files import InputError, fold, unknown
from ensue.model.robot import Robot

STATE, ACTION = "observation.state", "action"
_NOT_A_NAME = {"observation", "observations", "image", "images", "depth", "rgb", "color"}


def words_of(key: str) -> list[str]:
    return fold(key.replace(".", "_")).split("_")


def camera_of(key: str) -> str:
    """The camera's name in that of a LeRobot feature, such as ``observation.images.head_depth``."""
    return "_".join(word for word in words_of(key) if word not in _NOT_A_NAME)


class _Feature(BaseModel):
    shape: Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(min_length=1)]


class _Config(BaseModel):
    type: Literal["act", "diffusion", "vqbet", "smolvla", "pi0", "pi05"]
    """Some of the others fetch code that their files name, and run it."""
    input_features: dict[str, _Feature]
    output_features: dict[str, _Feature]


class _Step(BaseModel):
    registry_name: str | None = None


class _Processor(BaseModel):
    steps: list[_Step]


class PolicyFolder:
    def __init__(self, path: Path, robot: Robot) -> None:
        """Raises ``InputError`` unless the policy suits the robot."""
        self.path, self.weights = path, path / "model.safetensors"
        if not self.weights.is_file():
            raise InputError(f"{path}: it has no {self.weights.name}, and pickles are never loaded")
        for name in ("policy_preprocessor.json", "policy_postprocessor.json"):
            steps = files.validate(_Processor, files.read(path / name), path / name).steps
            if not all(each.registry_name for each in steps):
                raise InputError(f"{path / name}: a step names a class to import, which is refused")
        config = files.validate(_Config, files.read(file := path / "config.json"), file)
        inputs, arm = dict(config.input_features), len(robot.joints)
        sizes = [(arm + fingers,) for fingers in range(len(robot.gripper.joints) + 1)]
        state, action = inputs.pop(STATE, None), config.output_features.get(ACTION)
        if not (state and action and state.shape in sizes and action.shape in sizes):
            raise InputError(
                f"{file}: {STATE} and {ACTION} must each be the arm's {arm} joints, "
                "and after them at most the gripper's"
            )
        self.fingers = state.shape[0] - arm
        """How many finger joints its state has."""
        self.images: dict[str, tuple[str, tuple[int, int]]] = {}
        """For each feature, the camera and the width and height."""
        cameras = {camera_of(name): name for name in robot.cameras}
        for key, feature in inputs.items():
            if "image" not in key or len(feature.shape) != 3 or feature.shape[0] != 3:
                raise InputError(f"{file}: {key}: a policy is given joints and colour images only")
            if (name := camera_of(key)) not in cameras:
                raise InputError(f"{file}: {key}: {unknown('camera', name, robot.cameras)}")
            self.images[key] = cameras[name], (feature.shape[2], feature.shape[1])
