# Each service has a profile, so that nothing starts unless it is named. See docs/install.md.
name: ensue

x-ensue: &ensue
  image: ensue
  build:
    context: ..
    dockerfile: docker/Dockerfile
  pull_policy: never
  init: true
  # Time for the nodes to cancel their goals, and for the launch to end those that do not.
  stop_grace_period: 30s

services:
  sim:
    <<: *ensue
    profiles: [sim]
    command: [ros2, launch, ensue_ros, sim.launch.py, "scene:=${ENSUE_SCENE:-K1}"]
    # Loopback alone: nothing in here can reach a robot.
    network_mode: none
    shm_size: 1gb
    # The launch sets these for its nodes. Here they let `docker compose exec` join them.
    environment:
      ROS_DOMAIN_ID: "77"
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
      FASTRTPS_DEFAULT_PROFILES_FILE: /opt/ensue/src/ensue/src/ensue/data/fastdds_loopback.xml

  robot:
    <<: *ensue
    profiles: [robot]
    command:
      - ros2
      - launch
      - ensue_ros
      - robot.launch.py
      - robot:=/files/${ENSUE_ROBOT:-robot.yaml}
      - site:=/files/${ENSUE_SITE:-site.yaml}
    # DDS finds the drivers by multicast, and talks to those on this host through shared memory.
    network_mode: host
    ipc: host
    environment:
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    volumes:
      - memory:/home/ubuntu/.ros/ensue
      - type: bind
        source: ${ENSUE_FILES:-~/ensue}
        target: /files
        bind: {create_host_path: false}

volumes:
  memory:
