# Lets CMake build against ROS 2 installed as Python wheels. Used by ./run alone.

# The wheels' ament prefix is the Python environment itself.
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c "import sys; sys.stdout.write(sys.prefix)"
  OUTPUT_VARIABLE wheel_prefix COMMAND_ERROR_IS_FATAL ANY)
list(PREPEND CMAKE_PREFIX_PATH "${wheel_prefix}")

# Their exported targets still list headers of the machine that built them, which CMake refuses.
function(forget_missing_headers)
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(target IN LISTS imported)
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      list(FILTER folders EXCLUDE REGEX "^/opt/python/")
      set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL forget_missing_headers)

# Most of a build's time goes to parsing the same C++ headers once for each message.
function(parse_headers_once)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_typesupport_")
  # This one's templates are specialised after their first use, if it is compiled whole.
  set(apart ${PROJECT_NAME}__rosidl_typesupport_introspection_cpp)
  target_precompile_headers(${apart} PRIVATE <algorithm> <array> <memory> <string> <vector>)
  list(REMOVE_ITEM targets ${apart})
  set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()
cmake_language(DEFER CALL parse_headers_once)
