# moveit_py's parameters, less those that follow from the robot file. Ensue calls the arm's group
# ensue_arm. A robot file's `moveit` key names files that are laid over this one.
robot_description_kinematics:
  ensue_arm:
    kinematics_solver: kdl_kinematics_plugin/KDLKinematicsPlugin
    kinematics_solver_timeout: 0.05

robot_description_planning:
  cartesian_limits: {max_trans_vel: 1.0, max_trans_acc: 2.0, max_trans_dec: -2.0, max_rot_vel: 1.5}

planning_scene_monitor_options:
  # MoveIt listens on the first of these, and publishes on the second.
  publish_planning_scene_topic: monitored_planning_scene
  monitored_planning_scene_topic: ensue_moveit/monitored_planning_scene
  attached_collision_object_topic: attached_collision_object

planning_pipelines:
  pipeline_names: [ompl, pilz]

ompl:
  planning_plugins: [ompl_interface/OMPLPlanner]
  request_adapters: &checks
    - default_planning_request_adapters/ResolveConstraintFrames
    - default_planning_request_adapters/CheckStartStateBounds
    - default_planning_request_adapters/CheckStartStateCollision
  planner_configs:
    RRTConnect: {type: "geometric::RRTConnect"}
  ensue_arm:
    planner_configs: [RRTConnect]
    longest_valid_segment_fraction: 0.002

pilz:
  planning_plugins: [pilz_industrial_motion_planner/CommandPlanner]
  request_adapters: *checks

plan_request_params: &request
  planning_pipeline: ompl
  planner_id: RRTConnect
  planning_time: 1.0
  planning_attempts: 1
  max_velocity_scaling_factor: 0.1
  max_acceleration_scaling_factor: 0.1

free:
  plan_request_params: *request

straight:
  plan_request_params: {<<: *request, planning_pipeline: pilz, planner_id: LIN}

# MoveIt insists on this. Ensue sends trajectories to the controller itself, with tolerances.
moveit_controller_manager: moveit_simple_controller_manager/MoveItSimpleControllerManager
