# Build from the checkout's root: docker build -f docker/Dockerfile -t ensue .
FROM ros:jazzy
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/ensue

# MoveIt, Nav2 and Gazebo come from the manifest, in a layer that edits to the source leave alone.
# The upgrade is there because ROS's packages must all come from one release of its archive.
COPY package.xml src/ensue/
# hadolint ignore=DL3008
RUN export DEBIAN_FRONTEND=noninteractive \
    && apt-get update \
    && apt-get upgrade -y \
    && apt-get install -y --no-install-recommends libegl-mesa0 libgl1-mesa-dri \
    && rosdep update --rosdistro jazzy \
    && rosdep install -y --rosdistro jazzy --from-paths src --ignore-src \
    && rm -rf /var/lib/apt/lists/*

COPY . src/ensue/
# hadolint ignore=SC1091
RUN source /opt/ros/jazzy/setup.bash \
    && colcon build --merge-install --cmake-args -DBUILD_TESTING=OFF \
    && PIP_NO_CACHE_DIR=1 src/ensue/scripts/make_venv venv --extras sim,vision,llm \
    && rm -rf build log src/ensue/build

# The base image's user has ID 1000. Fast DDS's shared memory does not reach across users.
# A new volume takes its owner from the folder that it covers.
RUN install -d -o ubuntu -g ubuntu /home/ubuntu/.ros /home/ubuntu/.ros/ensue
USER 1000:1000
WORKDIR /home/ubuntu
RUN /opt/ensue/venv/bin/python -m ensue.model.pretrained

COPY docker/entrypoint.sh /entrypoint.sh
ENTRYPOINT ["/entrypoint.sh"]
CMD ["ros2", "launch", "ensue_ros", "sim.launch.py"]
# ros2 launch winds its nodes down on SIGINT alone.
STOPSIGNAL SIGINT
