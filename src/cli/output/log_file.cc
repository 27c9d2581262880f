#include "cli/output/log_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "base/diagnostic.h"
#include "base/path.h"
#include "cli/output/console.h"

namespace plait {
namespace {

constexpr size_t kFullBuffer = size_t{256} * 1024;
constexpr int kOldFilesKept = 5;

}  // namespace

LogFile::LogFile(const std::string& folder, int64_t max_bytes)
    : path_(join_path(folder, "dbt.log")), max_bytes_(max_bytes) {
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0) size_ = status.st_size;
  file_.emplace(path_, OutputFile::Mode::kAppend);
}

void LogFile::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kFullBuffer) flush();
}

void LogFile::flush() {
  try {
    if (file_ && !buffer_.empty() && max_bytes_ > 0 && size_ >= max_bytes_) rotate();
    if (file_) file_->write(buffer_);
  } catch (const Error& error) {
    file_.reset();
    write_to_stream(STDERR_FILENO, cat(error.what(), " The log ends here.\n"));
  }
  size_ += static_cast<int64_t>(buffer_.size());
  buffer_.clear();
}

void LogFile::rotate() {
  for (int age = kOldFilesKept; age > 0; --age) {
    const std::string younger = age == 1 ? path_ : cat(path_, ".", age - 1);
    static_cast<void>(std::rename(younger.c_str(), cat(path_, ".", age).c_str()));
  }
  file_.emplace(path_, OutputFile::Mode::kAppend);
  size_ = 0;
}

}  // namespace plait
