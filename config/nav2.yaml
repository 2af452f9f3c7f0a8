# Nav2 for sim.launch.py, which fills in each $${name} from the scene and its robot.
/**:
  ros__parameters:
    use_sim_time: true
    enable_stamped_cmd_vel: ${stamped}

/**/lifecycle_manager:
  ros__parameters:
    autostart: true
    bond_timeout: 0.0
    node_names: ${nodes}

/**/map_server:
  ros__parameters: {yaml_filename: "${map_file}", frame_id: "${map}"}

/**/amcl:
  ros__parameters:
    global_frame_id: ${map}
    odom_frame_id: ${odom}
    base_frame_id: ${root}
    scan_topic: ${scan}
    set_initial_pose: true
    initial_pose: {x: ${x}, y: ${y}, z: 0.0, yaw: ${yaw}}
    # The simulated odometry drifts by a few percent, and the lidar has no noise.
    alpha1: 0.01
    alpha2: 0.01
    alpha3: 0.01
    alpha4: 0.01
    sigma_hit: 0.05
    update_min_d: 0.1
    update_min_a: 0.15
    max_particles: 1000

/**/slam_toolbox:
  ros__parameters:
    use_lifecycle_manager: true
    map_frame: ${map}
    odom_frame: ${odom}
    base_frame: ${root}
    scan_topic: ${scan}
    map_name: ${map_topic}
    map_update_interval: 2.0
    max_laser_range: 8.0
    minimum_travel_distance: 0.2
    minimum_travel_heading: 0.2
    transform_publish_period: 0.1

/**/bt_navigator:
  ros__parameters:
    global_frame: ${map}
    robot_base_frame: ${root}
    bt_loop_duration: 50
    default_server_timeout: 2000
    wait_for_service_timeout: 10000
    default_nav_to_pose_bt_xml: ${tree}
    navigators: [navigate_to_pose]
    navigate_to_pose: {plugin: "nav2_bt_navigator::NavigateToPoseNavigator"}

/**/planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased: {plugin: "nav2_navfn_planner::NavfnPlanner", tolerance: 0.2}

/**/controller_server:
  ros__parameters:
    controller_frequency: 15.0
    failure_tolerance: 4.0
    progress_checker_plugins: [progress_checker]
    goal_checker_plugins: [goal_checker]
    controller_plugins: [FollowPath]
    progress_checker:
      plugin: nav2_controller::SimpleProgressChecker
      required_movement_radius: 0.1
      movement_time_allowance: 15.0
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.1
      yaw_goal_tolerance: 0.25
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: ${speed}
      rotate_to_heading_angular_vel: ${turn_speed}
      max_angular_accel: ${turn_acceleration}
      lookahead_dist: 0.4
      approach_velocity_scaling_dist: 0.4

# The radius takes in the stowed arm and what it holds.
/**/local_costmap:
  ros__parameters:
    global_frame: ${odom}
    robot_base_frame: ${root}
    robot_radius: ${radius}
    initial_transform_timeout: 120.0
    rolling_window: true
    width: 3
    height: 3
    resolution: 0.05
    plugins: [obstacle_layer, inflation_layer]
    obstacle_layer:
      plugin: nav2_costmap_2d::ObstacleLayer
      observation_sources: scan
      scan: {topic: "${scan}", data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
    inflation_layer: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.9, cost_scaling_factor: 3.0}

/**/global_costmap:
  ros__parameters:
    global_frame: ${map}
    robot_base_frame: ${root}
    robot_radius: ${radius}
    initial_transform_timeout: 120.0
    update_frequency: 2.0
    # A map that is being made may not yet take in the spot where the base stands.
    rolling_window: ${mapping}
    width: 20
    height: 20
    resolution: 0.05
    plugins: [static_layer, obstacle_layer, inflation_layer]
    static_layer: {plugin: "nav2_costmap_2d::StaticLayer", map_topic: "${map_topic}"}
    obstacle_layer:
      plugin: nav2_costmap_2d::ObstacleLayer
      observation_sources: scan
      scan: {topic: "${scan}", data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
    inflation_layer: {plugin: "nav2_costmap_2d::InflationLayer", inflation_radius: 0.9, cost_scaling_factor: 3.0}
