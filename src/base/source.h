#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace plait {

struct SourceFile {
  std::string path;  // As shown to the user: relative to the project where possible.
  std::string text;
  bool holds_secrets = false;  // Never quoted in a message.
};
using SourceRef = std::shared_ptr<const SourceFile>;

SourceRef make_source(std::string path, std::string text, bool holds_secrets = false);

// Counted from 1; columns count code points.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Location {
  static constexpr uint32_t kWholeFile = UINT32_MAX;

  SourceRef file;  // Null where there is no file to point at.
  uint32_t offset = kWholeFile;
  uint32_t length = 0;

  explicit operator bool() const { return file != nullptr; }
  Position position() const;  // {0, 0} for a whole file.
  std::string_view line_text() const;
  std::string describe() const;  // "models/a.sql:3:7"
};

// A part of a file, such as one macro block, that keeps its place in it.
struct SourceSlice {
  SourceRef file;
  uint32_t begin = 0;
  uint32_t end = 0;

  static SourceSlice whole(SourceRef file);
  std::string_view text() const;
  Location location() const { return {file, begin, 0}; }
};

}  // namespace plait
