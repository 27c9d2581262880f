#pragma once

#include <map>
#include <memory>

#include "adapter/session.h"
#include "manifest/node.h"
#include "state/change/freshness/database_file.h"
#include "state/change/freshness/files.h"
#include "state/store/storage.h"

namespace plait {

struct TableState {
  Freshness freshness;
  std::string view_query;  // Of a view, whose data is that of what it reads.
};

// Asks the engine about tables that plait does not build, each once. The answers come from the rows, or
// for a large table from its WriteSign.
class TableFreshness {
 public:
  explicit TableFreshness(DatabaseMemo& memo) : memo_(memo) {}

  // Before other sessions of this process are open: to PostgreSQL they look like writers.
  void read_signs(Session& session);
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
  Freshness by_write_sign(Session& session, const Found& table, const std::string& name) const;
  Found find_in_duckdb(Session& session, const Strings& name);

  DatabaseMemo& memo_;
  std::mutex mutex_;
  std::map<std::pair<Strings, const Node*>, Answer> answers_;
  StringMap<WriteSign> signs_;  // Of PostgreSQL's large tables, by key.
  std::once_flag listed_;
  StringMap<std::vector<Found>> listing_;  // DuckDB's, by name in lower case.
};

// The engine's settings that change what a query gives.
Digest digest_session(Session& session);

}  // namespace plait
