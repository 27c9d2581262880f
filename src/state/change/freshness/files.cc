#include "state/change/freshness/files.h"

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/clock.h"
#include "base/diagnostic.h"
#include "base/files.h"
#include "base/path.h"
#include "value/json.h"

namespace plait {
namespace {

constexpr int kFormat = 1;
constexpr int64_t kMostBytesRead = int64_t{256} << 20U;
// File systems keep coarse times, so a second write this soon after the first may leave them as they were.
constexpr Instant kSettlingTime = 50'000;
constexpr Instant kSettlingTimeInWholeSeconds = 3'000'000;

// May give more files than the engine would read, but never fewer.
Strings expand(std::string pattern) {
  if (const size_t deep = pattern.find("**"); deep != std::string::npos) {
    const size_t slash = pattern.rfind('/', deep);
    pattern = slash == std::string::npos ? "." : pattern.substr(0, slash + 1);
  }
  Strings found;
  if (is_file(pattern)) found.push_back(pattern);
  glob_t matches{};
  if (glob(pattern.c_str(), GLOB_PERIOD | GLOB_TILDE, nullptr, &matches) == 0) {
    for (const std::string path : std::span(matches.gl_pathv, matches.gl_pathc)) {
      if (path != pattern && (file_name(path) == "." || file_name(path) == "..")) continue;
      if (!is_folder(path)) {
        found.push_back(path);
        continue;
      }
      for (const std::string& below : list_files_below(path)) found.push_back(join_path(path, below));
    }
  }
  globfree(&matches);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace

// The change time is there because programs can put a modification time back.
std::optional<FileFacts> facts_of(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  const Instant age = now() - (file.st_ctim.tv_sec * 1'000'000) - (file.st_ctim.tv_nsec / 1000);
  const bool is_fine = file.st_ctim.tv_nsec % 1'000'000 != 0;
  return FileFacts{cat(file.st_ino, ' ', file.st_size, ' ', file.st_mtim.tv_sec, '.', file.st_mtim.tv_nsec,
                       ' ', file.st_ctim.tv_sec, '.', file.st_ctim.tv_nsec),
                   file.st_size, age >= (is_fine ? kSettlingTime : kSettlingTimeInWholeSeconds)};
}

std::string FileFreshness::cache_path(std::string_view target_path) {
  return join_path(target_path, "freshness_cache/files.json");
}

FileFreshness::FileFreshness(std::string_view target_path) : cache_path_(cache_path(target_path)) {
  if (!is_file(cache_path_)) return;
  try {
    const Value stored = parse_json(read_file(cache_path_));
    if (stored["format"] == Value(kFormat)) cache_ = stored["files"].entries();
  } catch (const Error&) {
    has_news_ = true;  // A damaged cache is replaced.
  }
}

void FileFreshness::save() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(has_news_, false)) return;
  Dict files;
  for (const auto& [path, entry] : cache_) {
    if (is_file(path.str())) files.put(path, entry);
  }
  try {
    replace_file(cache_path_, to_json(Value::dict({{"format", kFormat}, {"files", std::move(files)}})));
  } catch (const Error&) {
    has_news_ = true;
  }
}

Digest FileFreshness::contents(const std::string& path, const std::string& stamp, bool is_settled) {
  const std::string key = absolute_path(path);
  {
    const std::lock_guard lock(mutex_);
    const Value& entry = cache_[key];
    if (entry["stamp"] == Value(stamp)) return Digest::from_text(entry["digest"].string_or());
  }
  const Digest digest = digest_bytes(read_file(path));
  const std::lock_guard lock(mutex_);
  cache_.set(key, Value::dict({{"stamp", is_settled ? Value(stamp) : Value()}, {"digest", digest.text()}}));
  has_news_ = true;
  return digest;
}

Freshness FileFreshness::of_files(const Strings& paths) {
  std::vector<FileFacts> files;
  int64_t bytes = 0;
  for (const std::string& path : paths) {
    std::optional<FileFacts> facts = facts_of(path);
    if (!facts) return Freshness::unknown("is not a plain file");
    bytes += facts->size;
    files.push_back(std::move(*facts));
  }
  Hasher hasher;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (i > 0) hasher.add(paths[i]);
    if (bytes <= kMostBytesRead) {
      hasher.add(contents(paths[i], files[i].stamp, files[i].is_settled));
    } else if (files[i].is_settled) {
      hasher.add(files[i].stamp);
    } else {
      return Freshness::unknown("was written a moment ago");
    }
  }
  return {hasher.finish()};
}

Freshness FileFreshness::of_file(const std::string& path) {
  try {
    return of_files({path});
  } catch (const Error&) {
    return Freshness::unknown("cannot be read");
  }
}

Freshness FileFreshness::of_pattern(std::string_view pattern) {
  if (contains(pattern, "://")) return Freshness::unknown("is not on this machine");
  try {
    const Strings paths = expand(std::string(pattern));
    if (paths.empty()) return Freshness::unknown("was not found");
    Freshness freshness = of_files(paths);
    // A path may give columns of its own.
    freshness.digest = digest_of(paths.front(), freshness.digest);
    return freshness;
  } catch (const Error&) {
    return Freshness::unknown("cannot be read");
  }
}

}  // namespace plait
