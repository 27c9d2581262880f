#include "local/store/information_schema.h"

#include "engine/sql_text.h"
#include "local/store/database.h"
#include "local/store/types.h"

namespace plait::local {
namespace {

struct ViewColumn {
  std::string_view view;
  std::string_view name;
  std::string_view expression;
  bool is_number = false;
};

constexpr ViewColumn kColumns[] = {
    {"schemata", "catalog_name", "owner"},
    {"schemata", "schema_name", "own"},
    {"tables", "table_catalog", "owner"},
    {"tables", "table_schema", "own"},
    {"tables", "table_name", "facts ->> '$.name[2]'"},
    {"tables", "table_type", "if((facts ->> 'is_view') = 'true', 'VIEW', 'BASE TABLE')"},
    {"columns", "table_catalog", "owner"},
    {"columns", "table_schema", "own"},
    {"columns", "table_name", "facts ->> '$.name[2]'"},
    {"columns", "column_name", "item ->> 'name'"},
    {"columns", "ordinal_position", "place", true},
    {"columns", "data_type", "item ->> 'data_type'"},
    {"columns", "character_maximum_length", "item ->> 'character_maximum_length'", true},
    {"columns", "numeric_precision", "item ->> 'numeric_precision'", true},
    {"columns", "numeric_scale", "item ->> 'numeric_scale'", true},
};

Strings home_of(const std::string& database, const std::string& schema) {
  return {database, schema.empty() ? "information_schema" : schema + ".information_schema"};
}

std::string rows_of(std::string_view view) {
  if (view == "schemata") {
    return R"((select regexp_extract(schema_name, '^(.*)\.', 1) as owner, regexp_extract(schema_name, '[^.]*$') as own
      from duckdb_schemas() where database_name = current_database() and contains(schema_name, '.')))";
  }
  return cat("(select facts, facts ->> '$.name[0]' as owner, facts ->> '$.name[1]' as own from (",
             described_tables_sql(), ") as described (facts) where (facts ->> 'function') = '')",
             view == "columns"
                 ? ", unnest(json_extract(facts, '$.columns[*]')) with ordinality as items (item, place)"
                 : "");
}

}  // namespace

std::string described_tables_sql() {
  constexpr std::string_view kFilter = R"( where not temporary and starts_with(comment, '{"plait_table"'))";
  return cat("select comment from duckdb_tables()", kFilter, " union all select comment from duckdb_views()",
             kFilter);
}

std::string information_schema_sql(const std::string& database, const std::string& schema) {
  const std::string home = schema_place(home_of(database, schema));
  std::string script = cat("create schema if not exists ", home, ";\n");
  for (const std::string_view view : {"schemata", "tables", "columns"}) {
    Strings items;
    for (const ViewColumn& column : kColumns) {
      if (column.view != view) continue;
      items.push_back(cat("cast((", column.expression, ") as ", column.is_number ? "bigint" : "varchar",
                          ") as ", column.name));
    }
    append(script, "create view if not exists ", home, '.', quote_identifier(view), " as select ",
           join(items, ", "), " from ", rows_of(view),
           " where lower(owner) = ", quote_string(to_lower(database)),
           schema.empty() ? "" : cat(" and own = ", quote_string(schema)), ";\n");
  }
  return script;
}

TableRef information_view(const std::string& database, const std::string& schema, std::string_view view,
                          const sql::Dialect& dialect) {
  Table table{.name = home_of(database, schema), .is_view = true};
  table.name.push_back(to_lower(view));
  for (const ViewColumn& column : kColumns) {
    if (column.view != table.name.back()) continue;
    const sql::Type type = type_holding(column.is_number ? "BIGINT" : "VARCHAR", dialect);
    table.columns.push_back({sql::fold_name(column.name, dialect), type, type});
  }
  return table.columns.empty() ? nullptr : seal(std::move(table));
}

}  // namespace plait::local
