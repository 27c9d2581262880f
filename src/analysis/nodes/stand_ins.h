#pragma once

#include <map>
#include <mutex>

#include "analysis/inputs/warehouse_reader.h"

namespace plait {

struct Scope;
class Tables;

// Lets the warehouse answer a template's query about tables that are not built yet, and write nothing: each
// becomes a CTE, of a seed's rows or of a model's SQL, and the information schema lists them. For any thread.
class StandIns {
 public:
  struct Query {
    std::string sql;
    bool is_partial = false;  // It may see fewer rows than a run will.
  };

  explicit StandIns(Scope& scope) : scope_(scope) {}

  // Nothing, if the query needs no stand-in. Throws an Error if one cannot be written.
  std::optional<Query> rewrite(std::string_view sql, const Tables& asker);
  void forget_queries();

 private:
  class Writer;

  bool is_in_warehouse(const Node& table);
  std::optional<Query> query_of(const Node& table, const NodeAnalysis& analysis);

  Scope& scope_;
  std::mutex mutex_;
  StringMap<StringSet> schemas_;  // Their tables' names, in lower case.
  std::map<NodeId, std::optional<Query>> queries_;
};

}  // namespace plait
