# The reference robot: a Panda arm on a differential-drive base. Metres, radians and seconds.
format: 1
urdf:
  - mobile_panda.urdf
  - package://example-robot-data/robots/panda_description/urdf/panda.urdf
srdf:
  - mobile_panda.srdf
  - package://example-robot-data/robots/panda_description/srdf/panda.srdf

arm:
  group: arm
  tcp: panda_hand_tcp
  controller: arm_controller
  ready: [0, -0.1, 0, -2.0, 0, 1.9, 0.785]
  stow: [-1.571, -0.65, 0, -2.55, 0, 1.9, 0.785]
  acceleration: 6.0
  speed: 0.8
  contact_speed: 0.35

gripper:
  joints: [panda_finger_joint1, panda_finger_joint2]
  controller: gripper_controller
  wide: 0.04
  gap: 0.08
  fingertip: 0.01
  palm: 0.037
  hand: [0.044, 0.208]

base:
  radius: 0.37
  speed: 0.5
  turn_speed: 1.2
  acceleration: 0.6
  turn_acceleration: 1.8
  wheels: {joints: [left_wheel_joint, right_wheel_joint], radius: 0.1, separation: 0.54}
  lidar: {frame: lidar, fov: 3.1, beams: 180, rate: 5, range: 8}

cameras:
  head: {frame: head_camera_optical, size: [640, 480], fov: 1.52, rate: 2.5}
  wrist: {frame: wrist_camera_optical, on_arm: true, size: [320, 240], fov: 1.52, rate: 2.5}

guard:
  camera: head
  links: [panda_link4, panda_link7, panda_hand_tcp]
  depth: guard/depth/image_raw
  info: guard/depth/camera_info
  rate: 12.5

colours:
  base_link: [0.25, 0.28, 0.33]
  torso: [0.85, 0.87, 0.9]
  mast: [0.3, 0.32, 0.36]
  left_wheel: [0.08, 0.08, 0.08]
  right_wheel: [0.08, 0.08, 0.08]
  wrist_camera: [0.1, 0.1, 0.1]
  panda_link7: [0.6, 0.6, 0.62]
  panda_leftfinger: [0.15, 0.15, 0.15]
  panda_rightfinger: [0.15, 0.15, 0.15]
