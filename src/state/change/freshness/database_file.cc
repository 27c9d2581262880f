#include "state/change/freshness/database_file.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "state/change/freshness/files.h"
#include "value/json.h"

namespace plait {
namespace {

// Empty where the default database is an attached one, or its log may be somewhere else.
std::string find_database_file(const Adapter& adapter) {
  if (adapter.type() != "duckdb") return {};
  std::string path = adapter.target()["path"].string_or();
  struct stat file{};
  const bool is_plain = lstat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode);
  return is_plain && file_stem(path) == adapter.default_database() ? path : "";
}

}  // namespace

DatabaseMemo::DatabaseMemo(const Adapter& adapter, std::string_view target_path, std::string_view topic)
    : database_(find_database_file(adapter)), path_(cat(folder_in(target_path), '/', topic, ".json")) {}

std::string DatabaseMemo::folder_in(std::string_view target_path) {
  return std::string(parent_path(FileFreshness::cache_path(target_path)));
}

// Empty while the log holds writes. The file is never opened: closing it would give up DuckDB's lock.
std::string DatabaseMemo::stamp_now() const {
  struct stat log{};
  if (database_.empty() || (stat((database_ + ".wal").c_str(), &log) == 0 && log.st_size > 0)) return {};
  const std::optional<FileFacts> facts = facts_of(database_);
  return facts && facts->is_settled ? facts->stamp : "";
}

Value DatabaseMemo::recall(Session& session, std::string_view question, const std::function<Value()>& work) {
  // A transaction may see writes that are in no file yet.
  const std::string stamp = session.in_transaction() ? "" : stamp_now();
  if (stamp.empty()) return work();
  const std::string key = md5_hex(question);
  std::unique_lock lock(mutex_);
  if (!std::exchange(is_loaded_, true) && is_file(path_)) {
    try {
      const Value stored = parse_json(read_file(path_));
      stamp_ = stored["stamp"].string_or();
      answers_ = stored["answers"].entries();
    } catch (const Error&) {
      stamp_.clear();  // A damaged cache is a miss.
    }
  }
  if (stamp_ == stamp && answers_.contains(key)) return answers_[key];
  lock.unlock();
  Value answer = work();
  if (stamp_now() != stamp) return answer;
  lock.lock();
  if (std::exchange(stamp_, stamp) != stamp) answers_.clear();
  answers_.set(key, answer);
  has_news_ = true;
  return answer;
}

void DatabaseMemo::save() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(has_news_, false)) return;
  try {
    replace_file(path_, to_json(Value::dict({{"stamp", stamp_}, {"answers", Dict(answers_)}})));
  } catch (const Error&) {
    has_news_ = true;  // A cache that cannot be written costs only time.
  }
}

}  // namespace plait
