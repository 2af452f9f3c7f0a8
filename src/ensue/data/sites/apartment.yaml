# A living room, with a kitchen to its east and a bedroom to its north. Metres and degrees.
format: 1
domain: kitchen
start: [1.8, 1.8, 180]
stations:
  living_room: [1.1, 1.4, 180]
  kitchen_south: [6.4, 0.9, 0]
  kitchen_north: [6.4, 2.7, 0]
  bedroom: [1.2, 6.0, 90]
spectator: {eye: [3.6, -2.2, 8.5], target: [3.6, 3.0, 0]}

furniture:
  south_wall: {centre: [3.75, -0.05, 0.9], size: [7.7, 0.1, 1.8], colour: &wall [0.9, 0.88, 0.82]}
  west_wall: {centre: [-0.05, 3.55, 0.9], size: [0.1, 7.1, 1.8], colour: *wall}
  east_wall: {centre: [7.55, 1.9, 0.9], size: [0.1, 3.8, 1.8], colour: *wall}
  north_wall: {centre: [1.9, 7.15, 0.9], size: [4.0, 0.1, 1.8], colour: *wall}
  # Each doorway is 1.3 m wide.
  kitchen_door_south: {centre: [3.85, 0.6, 0.9], size: [0.1, 1.2, 1.8], colour: *wall}
  kitchen_door_north: {centre: [3.85, 4.8, 0.9], size: [0.1, 4.6, 1.8], colour: *wall}
  bedroom_door_west: {centre: [0.75, 3.85, 0.9], size: [1.5, 0.1, 1.8], colour: *wall}
  bedroom_door_east: {centre: [5.2, 3.85, 0.9], size: [4.8, 0.1, 1.8], colour: *wall}
  dining_table: {centre: [0.35, 1.4, 0.36], size: [0.7, 1.2, 0.72], colour: [0.82, 0.72, 0.56]}
  sofa: {centre: [2.4, 0.4, 0.25], size: [1.8, 0.8, 0.5], colour: [0.35, 0.45, 0.6]}
  worktop: {centre: [7.15, 1.9, 0.36], size: [0.7, 3.4, 0.72], colour: [0.5, 0.62, 0.6]}
  dresser: {centre: [1.2, 6.75, 0.36], size: [1.4, 0.7, 0.72], colour: [0.6, 0.45, 0.35]}
  bed: {centre: [3.2, 6.1, 0.25], size: [1.2, 2.0, 0.5], colour: [0.75, 0.55, 0.6]}

regions:
  table:
    station: living_room
    centre: [0.45, 1.4, 0.72]
    yaw: 180
    size: [0.42, 0.6]
    rows: [4, 3, 3]
    margin: 0.35
    words: [dining table, living room]
    properties: [spare]
  counter:
    station: kitchen_south
    centre: [7.05, 0.72, 0.72]
    size: [0.42, 0.46]
    rows: [3, 3, 3]
    margin: 0.6
    words: [worktop, kitchen]
    properties: [spare]
  box:
    station: kitchen_south
    centre: [7.06, 1.23, 0.73]
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.72, 0.48, 0.24]}
    margin: 0.045
  bread_bin:
    station: kitchen_north
    centre: [7.06, 3.03, 0.73]
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.8, 0.8, 0.78]}
    margin: 0.045
  chest:
    station: bedroom
    centre: [0.87, 6.66, 0.73]
    yaw: 90
    size: [0.26, 0.32]
    rows: [2, 2]
    container: {inside: [0.3, 0.4, 0.1], colour: [0.55, 0.2, 0.2]}
    margin: 0.045
