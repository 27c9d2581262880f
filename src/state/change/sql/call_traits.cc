#include <algorithm>

#include "sql/dialect/catalog.h"
#include "state/change/sql/signer.h"

namespace plait::sql {
namespace {

using enum NodeKind;

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [name](std::string_view start) { return name.starts_with(start); });
}

// Catalogs count what reads the session's time zone as volatile, but that zone is an input of every node.
bool only_reads_the_zone(Key name, const Overload& overload) {
  if (name == "timezone"_w || name == "make_timestamptz"_w || name == "error"_w) return true;
  return std::ranges::any_of(overload.parameters, [](Type type) {
    return type.is(TypeKind::kTimestampTz) || (type.is(TypeKind::kNamed) && type.name() == "TIMESTAMPTZ_NS");
  });
}

// These are constant within a statement, so catalogs do not call them volatile.
bool reads_the_engine(std::string_view name) {
  if (name == "pg_typeof" || name == "pg_size_pretty") return false;
  return starts_with_any(name, {"pg_", "has_", "current_", "to_reg", "txid_", "inet_client", "inet_server",
                                "enum_", "table_to_", "schema_to_", "database_to_", "cursor_to_"}) ||
         name.ends_with("_description") || name == "version" || name == "format_type";
}

// Aggregates and window functions whose result is the same in whatever order rows come.
bool ignores_order(std::string_view name) {
  static const StringSet kNames = {
      "sum",      "avg",   "mean", "min",     "max",        "median",       "mad",       "corr",
      "product",  "every", "sem",  "rank",    "dense_rank", "percent_rank", "cume_dist", "entropy",
      "skewness", "fsum",  "favg", "geomean", "wavg",       "weighted_avg", "histogram", "range_agg"};
  return kNames.contains(name) ||
         starts_with_any(name, {"count", "bool_", "bit_", "stddev", "var_", "variance", "covar_", "regr_",
                                "quantile", "percentile_", "kurt"});
}

// string_agg(x order by x)
bool sorts_by_its_argument(const Tree& tree, NodeId call) {
  const NodeId key = tree.first(tree.first(tree.child(call, kOrderBy)));
  const bool has_one_value = !tree[tree[tree.second(call)].next].is(kColumn);
  return key != kNoNode && has_one_value && tree.text(key) == tree.text(tree.second(call));
}

bool reads_files(std::string_view name) {
  return name == "parquet_scan" || name == "glob" ||
         starts_with_any(name, {"read_csv", "read_json", "read_ndjson", "read_parquet"});
}

bool is_pure_table_function(std::string_view name) {
  return starts_with_any(name, {"range", "generate_series", "unnest", "repeat", "json_each", "json_tree",
                                "json_array_elements", "jsonb_array_elements"});
}

}  // namespace

CallTraits call_traits(const Tree& tree, NodeId call, const Dialect& dialect) {
  const Key key = tree[call].key;
  const Function* function = dialect.catalog().function(key);
  if (function == nullptr) return {};
  const std::string name = to_lower(function->name);
  size_t arguments = 0;
  for (const NodeId child : tree.children(call)) arguments += tree[child].is_expression() ? 1 : 0;

  CallTraits traits{.is_volatile = reads_the_engine(name) || (key == "age"_w && arguments < 2),
                    .reads_files = reads_files(name)};
  bool may_aggregate = false;
  bool may_be_scalar = false;
  for (const Overload& overload : function->overloads) {
    traits.is_volatile = traits.is_volatile || (overload.is_volatile && !only_reads_the_zone(key, overload));
    traits.may_change_rows = traits.may_change_rows || overload.returns_set;
    traits.is_table_function = traits.is_table_function || overload.kind == FunctionKind::kTable;
    traits.is_known = traits.is_known || overload.kind != FunctionKind::kTable;
    may_aggregate = may_aggregate || overload.kind == FunctionKind::kAggregate;
    may_be_scalar = may_be_scalar || overload.kind == FunctionKind::kScalar;
  }
  if (traits.reads_files || is_pure_table_function(name)) {
    traits.is_known = true;
    traits.is_table_function = false;
  }
  const bool is_window = tree.child(call, kOver) != kNoNode;
  traits.aggregates = may_aggregate && !may_be_scalar && !is_window;
  traits.may_change_rows = traits.may_change_rows || (may_aggregate && may_be_scalar && !is_window);
  traits.depends_on_order =
      (may_aggregate || is_window) && !ignores_order(name) && !sorts_by_its_argument(tree, call);
  return traits;
}

}  // namespace plait::sql
