<?xml version="1.0"?>
<!-- A parallel gripper, a wrist camera and a camera on a post. The robot file adds the UR5. -->
<robot name="ur5">
  <link name="gripper">
    <inertial>
      <origin xyz="0 0 0.04"/>
      <mass value="0.8"/>
      <inertia ixx="0.002" iyy="0.001" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.025"/>
      <geometry><cylinder radius="0.032" length="0.05"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.075"/>
      <geometry><box size="0.044 0.13 0.05"/></geometry>
    </collision>
  </link>
  <joint name="gripper_joint" type="fixed">
    <parent link="tool0"/>
    <child link="gripper"/>
  </joint>
  <link name="tcp"/>
  <joint name="tcp_joint" type="fixed">
    <parent link="gripper"/>
    <child link="tcp"/>
    <origin xyz="0 0 0.145"/>
  </joint>
  <link name="left_finger">
    <inertial>
      <mass value="0.03"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0.005 0.0275"/>
      <geometry><box size="0.02 0.01 0.055"/></geometry>
    </collision>
  </link>
  <joint name="left_finger_joint" type="prismatic">
    <parent link="gripper"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.0425" effort="100" velocity="0.2"/>
  </joint>
  <link name="right_finger">
    <inertial>
      <mass value="0.03"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 -0.005 0.0275"/>
      <geometry><box size="0.02 0.01 0.055"/></geometry>
    </collision>
  </link>
  <joint name="right_finger_joint" type="prismatic">
    <parent link="gripper"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.0425" effort="100" velocity="0.2"/>
    <mimic joint="left_finger_joint"/>
  </joint>

  <link name="wrist_camera">
    <inertial>
      <mass value="0.05"/>
      <inertia ixx="2e-05" iyy="2e-05" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><box size="0.024 0.044 0.024"/></geometry>
    </collision>
  </link>
  <joint name="wrist_camera_joint" type="fixed">
    <parent link="gripper"/>
    <child link="wrist_camera"/>
    <origin xyz="0.044 0 0.05"/>
  </joint>
  <link name="wrist_camera_optical"/>
  <joint name="wrist_camera_optical_joint" type="fixed">
    <parent link="wrist_camera"/>
    <child link="wrist_camera_optical"/>
    <origin xyz="0 0 0.013" rpy="0 0 1.5708"/>
  </joint>

  <link name="post">
    <inertial>
      <origin xyz="0 0 0.6"/>
      <mass value="2"/>
      <inertia ixx="0.2" iyy="0.2" izz="0.2" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.56"/>
      <geometry><box size="0.04 0.04 1.12"/></geometry>
    </collision>
    <collision>
      <origin xyz="0.22 0 1.1"/>
      <geometry><box size="0.44 0.04 0.04"/></geometry>
    </collision>
  </link>
  <joint name="post_joint" type="fixed">
    <parent link="world"/>
    <child link="post"/>
    <origin xyz="-0.35 0.1 0"/>
  </joint>
  <link name="overhead_camera_optical"/>
  <joint name="overhead_camera_optical_joint" type="fixed">
    <parent link="world"/>
    <child link="overhead_camera_optical"/>
    <origin xyz="0.1 0.1 1.07" rpy="-2.75 0 -1.5708"/>
  </joint>
</robot>
