"""What pip installs. ``.ci/install`` goes further, and needs the network."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from ensue.cli.main import _MODULES

ROOT = Path(__file__).parent.parent


def test_the_wheel_has_every_file_of_the_package_and_every_extra_that_is_advised(tmp_path):
    package = tmp_path / "src" / "ensue"
    shutil.copytree(ROOT / "src" / "ensue", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "data" / "a" / "b").mkdir(parents=True)
    (package / "data" / "a" / "b" / "weights.bin").touch()
    for name in ("setup.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        names = wheel.namelist()
        metadata = wheel.read(next(each for each in names if each.endswith("/METADATA"))).decode()
    files = {str(each.relative_to(package.parent)) for each in package.rglob("*") if each.is_file()}
    assert files - set(names) == set()
    assert [extra for extra in _MODULES if f"Provides-Extra: {extra}\n" not in metadata] == []


def test_a_missing_extra_names_its_install_command(tmp_path):
    hidden = "import runpy, sys; sys.modules['mujoco'] = None"
    program = f"{hidden}; runpy.run_module('ensue.cli.main', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", program, "run", "K1"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert done.stderr == "ensue: this needs the sim extra: pip install 'ensue[sim]'\n"


def test_a_missing_system_library_is_named(tmp_path):
    refusal = "libusb-1.0.so.0: cannot open shared object file: No such file or directory"
    (tmp_path / "open3d.py").write_text(f"raise ImportError({refusal!r})")
    command = [sys.executable, "-m", "ensue.cli.main", "run", "K1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("ensue: this needs the system's libusb-1.0.so.0")
