// What templates can call on dbt-duckdb's adapter and on no other, or differently.
#include "adapter/duckdb/adapter.h"
#include "adapter/duckdb/external.h"
#include "adapter/record.h"
#include "adapter/table/views.h"
#include "base/hash.h"
#include "base/path.h"
#include "engine/sql_text.h"
#include "value/operations.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

const DuckProfile& profile(Call call) { return dynamic_cast<const DuckAdapter&>(call.warehouse).profile(); }

std::string database_argument(Call call) {
  return to_lower(field_of(call.args.required(0, "relation"), "database").string_or());
}

bool is_ducklake(Call call) { return profile(call).ducklakes.contains(database_argument(call)); }

Value capability(Call call, std::string_view name, bool by_default) {
  const Value& configured = profile(call).capabilities[database_argument(call)][name];
  return configured.is_none() ? by_default : configured.truthy();
}

// A relation that is not there has no columns, as on other warehouses.
Value get_columns_in_relation(Call call) {
  Value columns = Value::list();
  const std::optional<Error> failure = call.session->attempt([&] {
    columns =
        call.session->run_macro("get_columns_in_relation", {{"relation", call.args.required(0, "relation")}});
  });
  if (failure && !contains(failure->what(), "does not exist")) throw Error(*failure);
  return columns;
}

Value get_column_schema_from_query(Call call) {
  const std::string sql =
      call.session->with_comment(cat("describe (", call.args.required(0, "sql").str(), "\n)"));
  List columns;
  for (const List& row : call.session->query({.sql = sql, .fetch = true}).rows) {
    for (Value& column : flatten_column({&call.warehouse.traits().columns, row[0], row[1]}))
      columns.push_back(std::move(column));
  }
  return Value::list(std::move(columns));
}

Value location_exists(Call call) {
  const std::string sql =
      cat("select 1 from ", quote_string(call.args.required(0, "location").str()), " where false");
  // On a connection of its own, because any such failure would end a transaction.
  Session probe(call.warehouse, call.session->name());
  return !probe.attempt([&] { probe.execute(sql); }).has_value();
}

Value convert_datetimes_to_strs(Call call) {
  const TableData& table = *as_table(call.args.required(0, "table")).data();
  std::vector<CellType> types = table.types;
  std::vector<List> rows;
  for (size_t row = 0; row < table.row_count(); ++row) rows.push_back(row_cells(table, row));
  for (size_t column = 0; column < types.size(); ++column) {
    if (types[column] != CellType::kDateTime) continue;
    types[column] = CellType::kText;
    for (List& row : rows) row[column] = optional_text(row[column]);
  }
  return make_typed_table(table.names, std::move(types), std::move(rows));
}

std::string lower_literal(Call call, std::string_view part) {
  return quote_string(to_lower(field_of(call.args.required(0, "relation"), part).str()));
}

std::string constraints_of_schema(Call call) {
  return cat("from duckdb_constraints() where lower(database_name) = ", lower_literal(call, "database"),
             " and lower(schema_name) = ", lower_literal(call, "schema"));
}

Value existing_key_constraint_types(Call call) {
  const std::string sql =
      cat("select distinct replace(lower(constraint_type), ' ', '_') ", constraints_of_schema(call),
          " and lower(table_name) = ", lower_literal(call, "identifier"),
          " and constraint_type in ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') order by 1");
  List types;
  for (const List& row : call.session->query({.sql = sql, .fetch = true}).rows) types.push_back(row[0]);
  return Value::list(std::move(types));
}

// (table, its depth below the relation, a table that it references), deepest first.
Value foreign_key_dependents(Call call) {
  const std::string sql =
      cat("with recursive keys as (select distinct table_name as child, referenced_table as parent ",
          constraints_of_schema(call),
          " and constraint_type = 'FOREIGN KEY' and lower(table_name) != lower(referenced_table)), "
          "below(name, depth) as (select ",
          lower_literal(call, "identifier"),
          ", 0 union select lower(child), depth + 1 from below join keys on lower(parent) = name) "
          "select child, max(depth), parent from below join keys on lower(child) = name where depth > 0 "
          "group by all order by 2 desc, 1, 3");
  List dependents;
  for (List& row : call.session->query({.sql = sql, .fetch = true}).rows)
    dependents.push_back(Value::tuple(std::move(row)));
  return Value::list(std::move(dependents));
}

Value batch_id_for_model(Call call) {
  std::string id =
      field_of(field_of(call.args.required(0, "model"), "batch"), "event_time_start").string_or();
  std::erase_if(id, [](char c) { return c == '-' || c == ':' || c == '+'; });
  return replace_all(id, " ", "_");
}

Value catalog_supports_foreign_keys(Call call) {
  const std::string database = to_lower(call.args.required(0, "database").str());
  const Value& configured = profile(call).capabilities[database]["supports_foreign_keys"];
  if (!configured.is_none()) return configured.truthy();
  const std::string sql =
      cat("select 1 from duckdb_databases() where type = 'duckdb' and lower(database_name) = ",
          quote_string(database));
  return !call.session->query({.sql = sql, .fetch = true}).rows.empty();
}

Value get_temp_relation_path(Call call) {
  const Value& model = call.args.required(0, "model");
  const std::string batch = call.args.optional(1, "batch_id").string_or();
  const std::string name = field_of(model, "identifier").str();
  static const std::string kOfThisProcess = random_uuid().substr(24);
  return make_record(
      "Path",
      Value::dict({{"database", field_of(model, "database")},
                   {"schema", "dbt_temp"},
                   {"identifier", cat(name, "__", kOfThisProcess, batch.empty() ? "" : "__", batch)}}));
}

constexpr AdapterMethod kMethods[] = {
    {"catalog_supports_foreign_keys", catalog_supports_foreign_keys, StandIn::kFalse},
    {"uses_remote_temp_schema", [](Call call) { return capability(call, "uses_remote_temp_schema", false); }},
    {"get_temp_relation_path", get_temp_relation_path},
    {"get_columns_in_relation", get_columns_in_relation, StandIn::kEmptyList},
    {"get_column_schema_from_query", get_column_schema_from_query, StandIn::kEmptyList},
    {"expand_target_column_types", [](Call) { return Value(); }},  // Text has no length here.
    {"location_exists", location_exists, StandIn::kFalse},
    {"existing_key_constraint_types", existing_key_constraint_types, StandIn::kEmptyList},
    {"foreign_key_dependents", foreign_key_dependents, StandIn::kEmptyList},
    {"ensure_transaction",
     [](Call call) {
       if (!call.session->in_transaction()) call.session->query({.sql = "BEGIN"});
       return Value();
     },
     StandIn::kNone},
    {"disable_transactions", [](Call call) { return Value(!call.warehouse.uses_transactions()); }},
    {"is_motherduck", [](Call) { return Value(false); }},
    {"is_ducklake", [](Call call) { return Value(is_ducklake(call)); }},
    {"use_ducklake_table_workarounds", [](Call) { return Value(false); }},
    {"catalog_supports_transactions",
     [](Call call) { return capability(call, "supports_transactions", true); }},
    {"catalog_supports_rename",
     [](Call call) { return capability(call, "supports_rename", !is_ducklake(call)); }},
    {"catalog_supports_drop_cascade",
     [](Call call) { return capability(call, "supports_drop_cascade", !is_ducklake(call)); }},
    {"catalog_rebuilds_indexes_on_alter",
     [](Call call) { return capability(call, "rebuild_indexes_on_alter", !is_ducklake(call)); }},
    {"catalog_supports_native_partitioned_by",
     [](Call call) { return capability(call, "native_partitioned_by", false); }},
    {"escape_sql_string",
     [](Call call) { return Value(replace_all(call.args.required(0, "value").str(), "'", "''")); }},
    {"get_binding_char", [](Call) { return Value("?"); }},
    {"convert_datetimes_to_strs", convert_datetimes_to_strs},
    {"get_seed_file_path",
     [](Call call) {
       const Value& model = call.args.required(0, "model");
       return Value(
           join_path(field_of(model, "root_path").str(), field_of(model, "original_file_path").str()));
     }},
    {"batch_id_for_model", batch_id_for_model},
    {"external_root", [](Call call) { return profile(call).target["external_root"]; }},
    {"external_write_options", external_write_options},
    {"external_read_location", external_read_location},
    {"external_csv_read_defaults", external_csv_read_defaults},
    {"external_csv_null_string", external_csv_null_string},
    {"external_csv_read_names", external_csv_read_names},
    {"store_relation",
     [](Call call) -> Value {
       throw Error(cat("plait does not support dbt-duckdb plugins, such as '",
                       call.args.required(0, "plugin_name").str(), "'."));
     },
     StandIn::kNone},
};

}  // namespace

std::span<const AdapterMethod> duck_methods() { return kMethods; }

}  // namespace plait
