import os

import pytest
import yaml
from hypothesis import settings

from ensue.model.robot import load_robot
from ensue.model.site import load_site
from ensue.ros.graph import ONE_THREAD

os.environ.update(ONE_THREAD)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def robot():
    return load_robot("mobile_panda")


@pytest.fixture(scope="session")
def kitchen():
    return load_site("kitchen")


@pytest.fixture(scope="session")
def grill():
    return load_site("grill")


@pytest.fixture
def scene_file(tmp_path):
    """Writes a scene. An object is "name kind region", and then any flags that are true."""

    def write(*objects, layout="kitchen", **keys):
        entries = []
        for line in objects:
            name, kind, at, *flags = line.split()
            entries.append({"name": name, "kind": kind, "at": at} | dict.fromkeys(flags, True))
        path = tmp_path / "scene.yaml"
        path.write_text(yaml.safe_dump({"layout": layout, "objects": entries} | keys))
        return str(path)

    return write
