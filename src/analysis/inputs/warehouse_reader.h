#pragma once

#include <map>
#include <mutex>
#include <set>

#include "adapter/query_cache.h"
#include "analysis/project_analysis.h"

namespace plait {

// A table's columns, with their types as the engine spells them.
struct DescribedTable {
  std::string name;
  bool is_view = false;
  std::vector<std::pair<std::string, std::string>> columns;

  bool operator==(const DescribedTable&) const = default;
};

// Analysis's only way to the warehouse: one read-only connection, opened when first needed and not tried
// again if that fails. For any thread. Where there is no answer, its functions throw an Error.
class WarehouseReader {
 public:
  WarehouseReader(Services& services, AdapterSettings settings, const AnalysisOptions& options);
  ~WarehouseReader();

  bool may_connect() const { return options_.may_connect; }
  bool is_unreachable() const;
  // For a project that is to be built elsewhere, where there are no tables but its own and its sources.
  void do_without_warehouse() { has_warehouse_ = false; }
  bool has_warehouse() const { return has_warehouse_; }

  // With an `asker`, the query cache may answer.
  Executed query(std::string_view sql, std::optional<NodeId> asker = std::nullopt);
  std::vector<DescribedTable> describe_schema(const std::optional<std::string>& database,
                                              const std::string& schema,
                                              std::optional<NodeId> asker = std::nullopt);
  DescribedTable describe_external(std::string_view location);

  // Sends the queries that the cache answered for these nodes. Returns whether an answer has changed.
  bool ask_again(const std::vector<NodeId>& askers);

 private:
  Executed send(std::string_view sql);

  Services& services_;
  const AdapterSettings settings_;
  const AnalysisOptions options_;
  const QueryCache cache_;
  bool has_warehouse_ = true;
  mutable std::mutex mutex_;
  std::unique_ptr<Adapter> adapter_;
  std::unique_ptr<Session> session_;
  std::optional<Error> connection_failure_;
  StringMap<Executed> answered_;  // By the warehouse, during this analysis.
  StringMap<Error> refused_;
  std::map<NodeId, std::set<std::string>> cache_hits_;
};

}  // namespace plait
