# The DuckDB extension through which Python models share plait's database: see python/bridge/bridge.cc.
add_library(plait_bridge MODULE python/bridge/bridge.cc)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(duckdb_platform linux_arm64)
else()
  set(duckdb_platform linux_amd64)
endif()

# DuckDB knows an extension by its last 512 bytes: eight fields of 32, and a signature that may be empty.
set(bridge_extension ${PROJECT_BINARY_DIR}/plait_bridge.duckdb_extension)
set(footer "printf %-96s%-32s%-32s%-32s%-32s%-288s '' C_STRUCT v1 v1.2.0 ${duckdb_platform} 4 | tr ' ' '\\0'")
add_custom_command(
  OUTPUT ${bridge_extension}
  COMMAND sh -c "(cat \"$0\" && ${footer}) > \"$1\"" $<TARGET_FILE:plait_bridge> ${bridge_extension}
  DEPENDS plait_bridge
  VERBATIM)
add_custom_target(plait_bridge_extension DEPENDS ${bridge_extension})
add_dependencies(plait plait_bridge_extension)
install(FILES ${bridge_extension} DESTINATION plait)
