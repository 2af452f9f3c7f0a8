<?xml version="1.0"?>
<!-- The base and the sensors of the reference robot. The robot file adds the Panda arm. -->
<robot name="mobile_panda">
  <!-- A heavy base on spherical wheels: contact does not shove it, and it turns true. -->
  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.16"/>
      <mass value="200"/>
      <inertia ixx="8" iyy="8" izz="8" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.17"/>
      <geometry><cylinder radius="0.3" length="0.22"/></geometry>
    </collision>
    <collision>
      <origin xyz="-0.05 0 0.32"/>
      <geometry><box size="0.3 0.24 0.08"/></geometry>
    </collision>
  </link>
  <link name="left_wheel">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="5"/>
      <inertia ixx="0.05" iyy="0.05" izz="0.05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.1"/></geometry>
    </collision>
  </link>
  <joint name="left_wheel_joint" type="continuous">
    <parent link="base_link"/>
    <child link="left_wheel"/>
    <origin xyz="0 0.27 0.1"/>
    <axis xyz="0 1 0"/>
    <limit effort="200" velocity="20"/>
  </joint>
  <link name="right_wheel">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="5"/>
      <inertia ixx="0.05" iyy="0.05" izz="0.05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.1"/></geometry>
    </collision>
  </link>
  <joint name="right_wheel_joint" type="continuous">
    <parent link="base_link"/>
    <child link="right_wheel"/>
    <origin xyz="0 -0.27 0.1"/>
    <axis xyz="0 1 0"/>
    <limit effort="200" velocity="20"/>
  </joint>
  <!-- Simulators make links whose names end in "caster" frictionless. -->
  <link name="front_caster">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.5"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.04"/></geometry>
    </collision>
  </link>
  <joint name="front_caster_joint" type="fixed">
    <parent link="base_link"/>
    <child link="front_caster"/>
    <origin xyz="0.25 0 0.04"/>
  </joint>
  <link name="rear_caster">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.5"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.04"/></geometry>
    </collision>
  </link>
  <joint name="rear_caster_joint" type="fixed">
    <parent link="base_link"/>
    <child link="rear_caster"/>
    <origin xyz="-0.25 0 0.04"/>
  </joint>

  <link name="torso">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="5"/>
      <inertia ixx="0.2" iyy="0.2" izz="0.2" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0.02 0 0"/>
      <geometry><box size="0.52 0.32 0.356"/></geometry>
    </collision>
  </link>
  <joint name="torso_joint" type="fixed">
    <parent link="base_link"/>
    <child link="torso"/>
    <origin xyz="0 0 0.538"/>
  </joint>
  <joint name="panda_link0_joint" type="fixed">
    <parent link="base_link"/>
    <child link="panda_link0"/>
    <origin xyz="0.2 0 0.72"/>
  </joint>

  <link name="mast">
    <inertial>
      <origin xyz="0 0 0.8"/>
      <mass value="2"/>
      <inertia ixx="0.2" iyy="0.2" izz="0.2" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.77"/>
      <geometry><box size="0.04 0.04 1.54"/></geometry>
    </collision>
    <collision>
      <origin xyz="0.2 0 1.52"/>
      <geometry><box size="0.4 0.04 0.04"/></geometry>
    </collision>
    <collision>
      <origin xyz="0.395 0 1.49"/>
      <geometry><box size="0.04 0.12 0.035"/></geometry>
    </collision>
  </link>
  <joint name="mast_joint" type="fixed">
    <parent link="base_link"/>
    <child link="mast"/>
    <origin xyz="-0.2 0.2 0.28"/>
  </joint>
  <link name="head_camera_optical"/>
  <joint name="head_camera_optical_joint" type="fixed">
    <parent link="base_link"/>
    <child link="head_camera_optical"/>
    <origin xyz="0.22 0.2 1.745" rpy="-2.4435 0 -1.5708"/>
  </joint>
  <link name="lidar"/>
  <joint name="lidar_joint" type="fixed">
    <parent link="base_link"/>
    <child link="lidar"/>
    <origin xyz="0.22 0 0.32"/>
  </joint>

  <link name="wrist_camera">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.05"/>
      <inertia ixx="2e-05" iyy="2e-05" izz="2e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0"/>
      <geometry><box size="0.024 0.044 0.024"/></geometry>
    </collision>
  </link>
  <joint name="wrist_camera_joint" type="fixed">
    <parent link="panda_hand"/>
    <child link="wrist_camera"/>
    <origin xyz="0.044 0 0.025"/>
  </joint>
  <link name="wrist_camera_optical"/>
  <joint name="wrist_camera_optical_joint" type="fixed">
    <parent link="wrist_camera"/>
    <child link="wrist_camera_optical"/>
    <origin xyz="0 0 0.013" rpy="0 0 1.5708"/>
  </joint>
</robot>
