"""The pip package: the core and the command line. colcon builds from CMakeLists.txt instead."""

from setuptools import find_packages, setup

setup(
    name="ensue",
    version="0.1.0",
    description="A task executive for ROS 2 mobile manipulators",
    license="Apache-2.0",
    python_requires=">=3.11",
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={"ensue": ["py.typed", "data/*.*", "data/*/*"]},
    install_requires=[
        "example-robot-data>=6",
        "msgspec>=0.19",
        "numpy>=1.26",
        "open3d-cpu>=0.20; platform_machine == 'x86_64'",
        "open3d>=0.20; platform_machine != 'x86_64'",
        "pillow>=10.1",
        "py-trees>=2.3",
        "pydantic>=2.7",
        "pymimir==0.13.*",
        "pyyaml>=6",
        "rich>=13",
        "roboplan==0.7.*",
        "scikit-image>=0.24",
        "scipy>=1.17",
        "shapely>=2.1",
        "xacro>=2.1",
    ],
    extras_require={
        "sim": ["joblib>=1.4", "mujoco>=4.2"],
        "cluster": ["dask[distributed]"],
        "dev": ["hypothesis", "import-linter", "mypy", "psutil", "pytest", "ruff", "types-PyYAML"],
    },
    entry_points={"console_scripts": ["ensue = ensue.cli.main:main"]},
)
