layout: site.yaml
robot: ur5
request: push the brick
objects:
  - {name: brick, kind: brick, at: table}
