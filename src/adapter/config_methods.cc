// The adapter's methods that interpret a node's config.

#include <algorithm>

#include "adapter/record.h"
#include "adapter/warehouse.h"
#include "base/hash.h"
#include "value/operations.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

// Empty where the constraint lacks what it needs. `columns` is " (a, b)" for a model's, empty for a column's.
std::string standard_sql(const Warehouse& warehouse, const Value& constraint, std::string_view columns) {
  const std::string type = field_of(constraint, "type").str();
  std::string expression = field_of(constraint, "expression").string_or();
  if (type == "check") return expression.empty() ? "" : cat("check (", expression, ')');
  if (type == "custom") return expression;
  if (type == "foreign_key") {
    const Value to = field_of(constraint, "to");
    const Strings to_columns = field_of(constraint, "to_columns").strings();
    const std::string target =
        to.truthy() && !to_columns.empty()
            ? cat(warehouse.foreign_key_target(to.str()), " (", join(to_columns, ", "), ')')
            : expression;
    return target.empty()
               ? ""
               : cat(columns.empty() ? "" : cat("foreign key", columns, ' '), "references ", target);
  }
  if (type == "not_null" && !columns.empty()) return "";
  if (type == "not_null" || type == "unique" || type == "primary_key") {
    return cat(replace_all(type, "_", " "), expression.empty() ? "" : " ", expression, columns);
  }
  throw Error(cat("Could not parse constraint: ", constraint.repr()));
}

std::string constraint_sql(const Warehouse& warehouse, const Value& constraint, std::string_view columns) {
  const ConstraintRules& rules = warehouse.traits().constraints;
  const std::string type = field_of(constraint, "type").str();
  const std::string sql = standard_sql(warehouse, constraint, columns);
  if (sql.empty() || std::ranges::find(rules.unsupported, type) != rules.unsupported.end()) return "";
  return cat(sql, type.ends_with("_key") ? rules.key_suffix : "");
}

Value render_columns_constraints(Call call) {
  List definitions;
  for (const auto& [key, column] : call.args.required(0, "raw_columns").entries()) {
    const std::string name = column["name"].str();
    std::string sql =
        cat(column["quote"].truthy() ? call.warehouse.quote(name) : name, ' ', column["data_type"].str());
    for (const Value& constraint : column["constraints"].items()) {
      if (const std::string part = constraint_sql(call.warehouse, constraint, ""); !part.empty())
        append(sql, ' ', trim(part));
    }
    definitions.emplace_back(sql);
  }
  return Value::list(std::move(definitions));
}

Value render_model_constraints(Call call) {
  List definitions;
  for (const Value& constraint : call.args.required(0, "raw_constraints").items()) {
    const std::string sql = constraint_sql(call.warehouse, constraint,
                                           cat(" (", join(constraint["columns"].strings(), ", "), ')'));
    if (sql.empty()) continue;
    definitions.emplace_back(
        constraint["name"].truthy() ? cat("constraint ", constraint["name"].str(), ' ', sql) : sql);
  }
  return Value::list(std::move(definitions));
}

Value standardize_grants_dict(Call call) {
  Dict grantees;
  for (const Value& row : iterate(call.args.required(0, "grants_table"))) {
    const std::string privilege = field_of(row, "privilege_type").str();
    if (!grantees.contains(privilege)) grantees.set(privilege, Value::list());
    grantees[privilege].as_list().push_back(field_of(row, "grantee"));
  }
  return grantees;
}

Value parse_index(Call call) {
  const Value& raw = call.args.required(0, "raw_index");
  if (raw.is_none()) return {};
  const auto refuse = [](std::string_view cause) {
    throw Error(cat("Could not parse index config: ", cause));
  };
  if (!raw.is_dict())
    throw Error(cat("Invalid index config: ", raw.repr(), " is not a dictionary with a \"columns\" key."));
  if (!raw.entries().contains("columns")) refuse("'columns' is a required property");
  if (!raw["columns"].is_sequence())
    refuse(cat("columns: ", raw["columns"].repr(), " is not of type 'array'"));
  if (!raw["unique"].is_none() && !raw["unique"].is_bool())
    refuse(cat("unique: ", raw["unique"].repr(), " is not of type 'boolean'"));
  // Unique, because the table being replaced still has the indexes of the last run.
  const Value render = make_function("render", [](const Args&) { return Value(md5_hex(random_uuid())); });
  return make_record("IndexConfig", Value::dict({{"columns", raw["columns"]},
                                                 {"unique", raw["unique"].truthy()},
                                                 {"type", raw["type"]},
                                                 {"render", render}}));
}

Value get_incremental_strategy_macro(Call call) {
  const std::string strategy = call.args.required(1, "strategy").string_or("default");
  if (strategy == "insert_overwrite") {
    throw Error(ErrorKind::kRuntime,
                cat("The incremental strategy '", strategy, "' is not valid for this adapter"));
  }
  const std::string name = cat("get_incremental_", replace_all(strategy, "+", "_"), "_sql");
  const std::optional<Value> macro = get_item(call.args.required(0, "model_context"), name);
  if (macro && !macro->is_missing()) return *macro;
  throw Error(ErrorKind::kRuntime,
              cat("plait in place of dbt could not find an incremental strategy macro with the name \"", name,
                  "\"."));
}

// `config` is a dict, or the object whose get() reads the node's.
Value setting(const Value& config, std::string_view name) {
  if (!config.is_object()) return config[name];
  const Value key = name;
  return config.as_object().call_method("get", {.positional = {&key, 1}}).value_or(Value());
}

Value get_hard_deletes_behavior(Call call) {
  const Value invalidate = setting(call.args.required(0, "config"), "invalidate_hard_deletes");
  const Value behavior = setting(call.args.required(0, "config"), "hard_deletes");
  if (!invalidate.is_missing() && !behavior.is_missing()) {
    throw Error("A snapshot cannot set both invalidate_hard_deletes and hard_deletes.");
  }
  const std::string name = behavior.string_or(invalidate.truthy() ? "invalidate" : "ignore");
  if (includes({"ignore", "invalidate", "new_record"}, name)) return name;
  throw Error(cat("hard_deletes must be ignore, invalidate or new_record, not '", name, "'."));
}

[[noreturn]] Value refuse_catalog(const Value& name) {
  throw Error(cat("plait does not support catalog integrations, such as '", name.str(), "'."));
}

Value build_catalog_relation(Call call) {
  const Value config = field_of(call.args.required(0, "config"), "config");
  for (const std::string_view key : {"catalog_name", "catalog"}) {
    if (const Value name = setting(config, key); name.truthy()) refuse_catalog(name);
  }
  return {};
}

constexpr AdapterMethod kMethods[] = {
    {"render_raw_columns_constraints", render_columns_constraints},
    {"render_raw_model_constraints", render_model_constraints},
    {"standardize_grants_dict", standardize_grants_dict},
    {"parse_index", parse_index},
    {"valid_incremental_strategies",
     [](Call) { return Value::list({"append", "delete+insert", "merge", "microbatch"}); }},
    {"get_incremental_strategy_macro", get_incremental_strategy_macro, StandIn::kNone},
    {"get_hard_deletes_behavior", get_hard_deletes_behavior, StandIn::kNone},
    {"build_catalog_relation", build_catalog_relation},
    {"get_catalog_integration", [](Call call) { return refuse_catalog(call.args.required(0, "name")); }},
};

}  // namespace

std::span<const AdapterMethod> config_methods() { return kMethods; }

}  // namespace plait
