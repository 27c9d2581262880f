#include "adapter/postgres/index_changes.h"

#include <algorithm>

#include "adapter/record.h"
#include "base/text.h"
#include "value/operations.h"

namespace plait {
namespace {

struct Index {
  Value name;
  Strings columns;
  bool unique = false;
  std::string method;

  bool operator==(const Index& other) const {
    const auto same = [](const std::string& a, const std::string& b) { return equals_ignoring_case(a, b); };
    return unique == other.unique && method == other.method &&
           std::ranges::is_permutation(columns, other.columns, same);
  }
};

void add_changes(std::string_view action, const std::vector<Index>& indexes, const std::vector<Index>& except,
                 List& changes) {
  for (const Index& index : indexes) {
    if (std::ranges::find(except, index) != except.end()) continue;
    const Value config =
        Value::dict({{"columns", index.columns}, {"unique", index.unique}, {"type", index.method}});
    const Value context = make_record("PostgresIndexConfig", Value::dict({{"name", index.name},
                                                                          {"column_names", index.columns},
                                                                          {"unique", index.unique},
                                                                          {"method", index.method},
                                                                          {"as_node_config", config}}));
    changes.push_back(make_record(
        "PostgresIndexConfigChange",
        Value::dict({{"action", action}, {"context", context}, {"requires_full_refresh", false}})));
  }
}

}  // namespace

Value index_changes(Relation& /*relation*/, const Args& args) {
  std::vector<Index> existing;
  if (const Value rows = field_of(args.required(0, "relation_results"), "indexes"); rows.truthy()) {
    for (const Value& row : iterate(rows)) {
      existing.push_back({field_of(row, "name"), split(field_of(row, "column_names").str(), ','),
                          field_of(row, "unique").truthy(), field_of(row, "method").str()});
    }
  }
  std::vector<Index> wanted;
  const Value configured = field_of(field_of(args.required(1, "relation_config"), "config"), "indexes");
  for (const Value& index : configured.items()) {
    wanted.push_back(
        {"", index["columns"].strings(), index["unique"].truthy(), index["type"].string_or("btree")});
  }
  List changes;
  add_changes("drop", existing, wanted, changes);
  add_changes("create", wanted, existing, changes);
  if (changes.empty()) return {};
  return make_record("PostgresMaterializedViewConfigChangeCollection",
                     Value::dict({{"indexes", Value::list(std::move(changes))},
                                  {"requires_full_refresh", false},
                                  {"has_changes", true}}));
}

}  // namespace plait
