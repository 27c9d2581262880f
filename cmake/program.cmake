# libplait.so, which the Python launcher starts.
add_library(plait SHARED src/cli/entry.cc)
target_link_libraries(plait PRIVATE plait_cli)
target_link_options(plait PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)

include(cmake/bridge.cmake)

# The same objects without Python, for profilers and sanitizers.
add_executable(plait_native EXCLUDE_FROM_ALL src/cli/main.cc)
target_link_libraries(plait_native PRIVATE plait_cli)
set_target_properties(plait_native PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)

# bin/plait runs this build in place.
set(PLAIT_PYTHON "" CACHE STRING "A Python that has duckdb, for bin/plait")
if(NOT PLAIT_PYTHON AND DEFINED ENV{PLAIT_PYTHON})
  set(PLAIT_PYTHON $ENV{PLAIT_PYTHON} CACHE STRING "A Python that has duckdb, for bin/plait" FORCE)
endif()
set(launcher_python "/usr/bin/env python3")
if(PLAIT_PYTHON)
  set(launcher_python ${PLAIT_PYTHON})
endif()
configure_file(cmake/launcher.in bin/plait @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# The wheel: the library beside the Python package, and the command.
if(SKBUILD)
  install(TARGETS plait LIBRARY DESTINATION plait)
  install(PROGRAMS python/scripts/plait DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
