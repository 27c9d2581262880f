#pragma once

#include <span>
#include <string_view>

namespace plait {

struct EmbeddedFile {
  std::string_view path;  // "macros/dbt/hooks.sql"
  std::string_view text;
};

// The files of macros/ and starter/, compiled into the program.
std::span<const EmbeddedFile> embedded_files();

}  // namespace plait
