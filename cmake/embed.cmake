# Compiles the SQL catalogs, the built-in macros and the starter project into the program.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} dialects/* macros/* starter/*)
set(entries "")
foreach(path IN LISTS embedded)
  file(READ ${path} text)
  string(APPEND entries "    {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})

file(WRITE ${PROJECT_BINARY_DIR}/embedded.cc.new "#include \"base/embedded.h\"
namespace plait {
using namespace std::literals;
std::span<const EmbeddedFile> embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}      {\"\", \"\"},
  };
  return std::span(kFiles).first(std::size(kFiles) - 1);
}
}
")
file(COPY_FILE ${PROJECT_BINARY_DIR}/embedded.cc.new ${PROJECT_BINARY_DIR}/embedded.cc ONLY_IF_DIFFERENT)
add_library(plait_embedded STATIC ${PROJECT_BINARY_DIR}/embedded.cc)
target_include_directories(plait_embedded PUBLIC src)
