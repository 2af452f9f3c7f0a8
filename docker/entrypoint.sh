#!/usr/bin/env bash
# Runs a command with ROS, Ensue and its virtual environment, which must come last.
set -e
# shellcheck source=/dev/null
source /opt/ensue/install/setup.bash
# shellcheck source=/dev/null
source /opt/ensue/venv/bin/activate
exec "$@"
