#pragma once

#include <mutex>

#include "base/text.h"
#include "state/change/digest.h"
#include "value/value.h"

namespace plait {

// What is known of a source's data: the digest is equal only while that is.
struct Freshness {
  Digest digest;
  std::string doubt;  // Why nothing is known. Then the digest has kUnseen.

  static Freshness unknown(std::string why) { return {Digest().with(kUnseen), std::move(why)}; }
};

struct FileFacts {
  std::string stamp;
  int64_t size = 0;
  bool is_settled = false;  // Any later write will change the stamp.
};

std::optional<FileFacts> facts_of(const std::string& path);  // Of a plain file.

// Digests of files by their contents. The freshness cache spares reading one whose metadata is as it was.
class FileFreshness {
 public:
  explicit FileFreshness(std::string_view target_path);

  static std::string cache_path(std::string_view target_path);
  size_t cached_files() const { return cache_.size(); }

  // From any thread.
  Freshness of_file(const std::string& path);
  Freshness of_pattern(std::string_view pattern);  // A file, a folder or a glob, as DuckDB reads them.

  void save();  // A cache that cannot be written costs only time.

 private:
  Freshness of_files(const Strings& paths);
  Digest contents(const std::string& path, const std::string& stamp, bool is_settled);

  std::string cache_path_;
  std::mutex mutex_;
  Dict cache_;  // By absolute path: its stamp and its digest.
  bool has_news_ = false;
};

}  // namespace plait
