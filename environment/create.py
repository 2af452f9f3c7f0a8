"""Create a conda environment: ``create.py PACKAGE_LIST 3.X PREFIX``. Run by ``./run``."""

import asyncio
import sys
from pathlib import Path

import rattler


async def create(package_list: Path, python: str, prefix: Path) -> None:
    lines = package_list.read_text(encoding="utf-8").splitlines()
    specs = [line for line in lines if line and not line.startswith("#")]
    specs.append(f"python {python}.*")
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, target_prefix=prefix, execute_link_scripts=False)


asyncio.run(create(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
