# A UR5 with a parallel gripper, bolted to a bench. Metres, radians and seconds.
format: 1
urdf:
  - package://example-robot-data/robots/ur_description/urdf/ur5_robot.urdf
  - ur5.urdf
srdf:
  - package://example-robot-data/robots/ur_description/srdf/ur5.srdf
  - ur5.srdf

arm:
  group: manipulator
  tcp: tcp
  controller: joint_trajectory_controller
  ready: [-0.22, -1.6, 1.7, -1.67, -1.571, 0]
  stow: [-2.0, -1.9, 1.9, -1.571, -1.571, 0]
  acceleration: 5.0
  speed: 0.5
  contact_speed: 0.22

gripper:
  joints: [left_finger_joint, right_finger_joint]
  controller: gripper_controller
  interface: gripper_command
  wide: 0.0425
  gap: 0.085
  fingertip: 0.01
  palm: 0.045
  hand: [0.044, 0.13]

cameras:
  overhead: {frame: overhead_camera_optical, fov: 1.52}
  wrist: {frame: wrist_camera_optical, on_arm: true, size: [320, 240]}

guard:
  camera: overhead
  links: [forearm_link, wrist_2_link, tcp]
  depth: guard/depth/image_raw
  info: guard/depth/camera_info
  rate: 12.5

colours:
  post: [0.3, 0.32, 0.36]
  shoulder_link: [0.45, 0.65, 0.8]
  wrist_1_link: [0.45, 0.65, 0.8]
  gripper: [0.2, 0.2, 0.22]
  wrist_camera: [0.1, 0.1, 0.1]
  left_finger: [0.15, 0.15, 0.15]
  right_finger: [0.15, 0.15, 0.15]
