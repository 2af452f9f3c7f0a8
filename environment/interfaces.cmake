# Builds every interface of the including package, which lists its dependencies in `uses`.
foreach(package ament_cmake rosidl_default_generators ${uses})
  find_package(${package} REQUIRED)
endforeach()
file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${uses})
ament_package()
