#include "state/store/duckdb_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <map>
#include <mutex>

#include "base/path.h"

namespace plait {
namespace {

constexpr int64_t kHeaderBytes = int64_t{3} * 4096;

// Never closed: closing any descriptor of the file would give up DuckDB's lock on it.
int lasting_descriptor(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, int> opened;
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return -1;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = opened.try_emplace({file.st_dev, file.st_ino});
  if (is_new) entry->second = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  return entry->second;
}

}  // namespace

std::string duckdb_file_of(const Adapter& adapter) {
  if (adapter.type() != "duckdb") return {};
  std::string path = adapter.target()["path"].string_or();
  struct stat file{};
  const bool is_plain = lstat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode);
  return is_plain && file_stem(path) == adapter.default_database() ? path : "";
}

std::optional<std::string> read_block_checksums(const std::string& path, const Strings& blocks,
                                                int64_t block_size) {
  const int descriptor = lasting_descriptor(path);
  if (descriptor < 0) return std::nullopt;
  std::string checksums;
  for (const std::string& block : blocks) {
    if (block.empty() || block.starts_with('-')) continue;
    std::array<char, 8> checksum{};
    const int64_t start = kHeaderBytes + (std::stoll(block) * block_size);
    if (pread(descriptor, checksum.data(), checksum.size(), start) != std::ssize(checksum))
      return std::nullopt;
    checksums.append(checksum.data(), checksum.size());
  }
  return checksums;
}

}  // namespace plait
