#pragma once

#include <optional>

#include "base/files.h"

namespace plait {

// dbt.log, buffered. Past `max_bytes` it becomes dbt.log.1, and five such are kept.
// Not for several threads at once.
class LogFile {
 public:
  LogFile(const std::string& folder, int64_t max_bytes);

  void write(std::string_view text);
  void flush();  // A full disk ends the log, not the run.

 private:
  void rotate();

  std::string path_;
  int64_t max_bytes_;
  int64_t size_ = 0;
  std::optional<OutputFile> file_;
  std::string buffer_;
};

}  // namespace plait
