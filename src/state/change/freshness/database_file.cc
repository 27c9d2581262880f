#include "state/change/freshness/database_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "base/files.h"
#include "base/hash.h"
#include "base/path.h"
#include "state/store/duckdb_file.h"
#include "value/json.h"

namespace plait {

DatabaseMemo::DatabaseMemo(const Adapter& adapter, std::string_view target_path, std::string_view topic)
    : database_(duckdb_file_of(adapter)), path_(cat(folder_in(target_path), '/', topic, ".json")) {}

std::string DatabaseMemo::folder_in(std::string_view target_path) {
  return std::string(parent_path(FileFreshness::cache_path(target_path)));
}

// Nothing, while the log holds writes.
std::optional<FileFacts> DatabaseMemo::facts_now() const {
  struct stat log{};
  if (database_.empty() || (stat((database_ + ".wal").c_str(), &log) == 0 && log.st_size > 0)) return {};
  return facts_of(database_);
}

Value DatabaseMemo::recall(Session& session, std::string_view question, const std::function<Value()>& work) {
  // A transaction may see writes that are in no file yet.
  const std::optional<FileFacts> facts = session.in_transaction() ? std::nullopt : facts_now();
  if (!facts) return work();
  const std::string& stamp = facts->stamp;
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
  if (!facts->is_settled || facts_now().value_or(FileFacts()).stamp != stamp) return answer;
  lock.lock();
  if (std::exchange(stamp_, stamp) != stamp) answers_.clear();
  answers_.set(key, answer);
  has_news_ = true;
  return answer;
}

void DatabaseMemo::learn(Session& session, std::string_view question, Value answer) {
  if (database_.empty() || session.attempt([&] { session.execute("checkpoint"); })) return;
  // File systems keep coarse times. One that their clock never gives shows even a write of this very moment.
  struct stat file{};
  if (stat(database_.c_str(), &file) != 0) return;
  file.st_mtim = {file.st_mtim.tv_sec - 1, 999'999'999};
  const std::array<timespec, 2> times = {file.st_atim, file.st_mtim};
  if (utimensat(AT_FDCWD, database_.c_str(), times.data(), 0) != 0) return;
  const std::optional<FileFacts> facts = facts_now();
  if (!facts) return;
  const std::lock_guard lock(mutex_);
  stamp_ = facts->stamp;
  answers_.clear();
  answers_.set(md5_hex(question), std::move(answer));
  is_loaded_ = has_news_ = true;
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
