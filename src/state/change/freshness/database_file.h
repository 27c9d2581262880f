#pragma once

#include <mutex>

#include "adapter/session.h"
#include "state/change/freshness/files.h"

namespace plait {

// Keeps, in the freshness cache, what has been worked out from the tables of a DuckDB file, for as long as
// nothing writes to that file. For any other database it keeps nothing.
class DatabaseMemo {
 public:
  // `topic` tells its file in the cache from those of other users.
  DatabaseMemo(const Adapter& adapter, std::string_view target_path, std::string_view topic);

  static std::string folder_in(std::string_view target_path);

  // From any thread. `work` reads only tables of the session's default database.
  Value recall(Session& session, std::string_view question, const std::function<Value()>& work);
  // For one who has just written to the file, and knows the answer. It forgets all others.
  void learn(Session& session, std::string_view question, Value answer);
  void save();

 private:
  std::optional<FileFacts> facts_now() const;

  std::string database_;
  std::string path_;
  std::mutex mutex_;
  bool is_loaded_ = false;
  bool has_news_ = false;
  std::string stamp_;
  Dict answers_;
};

}  // namespace plait
