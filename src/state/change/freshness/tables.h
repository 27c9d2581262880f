#pragma once

#include <map>
#include <memory>

#include "adapter/session.h"
#include "manifest/node.h"
#include "state/change/freshness/database_file.h"
#include "state/change/freshness/files.h"

namespace plait {

struct TableState {
  Freshness freshness;
  std::string view_query;  // Of a view, whose data is that of what it reads.
};

// Asks the engine about tables that plait does not build, each once. Counters and statistics lag behind
// writes, so the answers come from the rows.
class TableFreshness {
 public:
  explicit TableFreshness(DatabaseMemo& memo) : memo_(memo) {}

  // `name` is folded and has no quotes. `source` is null for a table that no source declares.
  TableState look(Session& session, const Strings& name, const Node* source);

  struct Found {
    std::string database;
    std::string schema;
    std::string definition;
    bool is_view = false;
    int64_t rows = 0;
    int64_t columns = 0;
    std::string doubt;
  };

 private:
  struct Answer {
    std::once_flag once;
    TableState state;
  };

  TableState ask(Session& session, const Strings& name, const Node* source);
  Found find_in_duckdb(Session& session, const Strings& name);

  DatabaseMemo& memo_;
  std::mutex mutex_;
  std::map<std::pair<Strings, const Node*>, Answer> answers_;
  std::once_flag listed_;
  StringMap<std::vector<Found>> listing_;  // DuckDB's, by name in lower case.
};

// The engine's settings that change what a query gives.
Digest digest_session(Session& session);

}  // namespace plait
