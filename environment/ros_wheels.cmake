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
