#include "state/store/storage.h"

#include "base/hash.h"
#include "engine/connection.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

// PostgreSQL allows a query 1,664 columns.
constexpr size_t kStampsPerQuery = 200;

ResultSet send(Session& session, const Query& query) {
  return session.send(query.sql, false, [&](Connection& connection) { return connection.execute(query); });
}

}  // namespace

Place Storage::place(std::string schema, std::string name) const {
  std::string key = cat(quote_identifier(schema), '.', quote_identifier(name));
  if (session_.adapter().ignores_identifier_case()) key = to_lower(key);
  return {std::move(schema), std::move(name), std::move(key)};
}

void Storage::run(const Strings& statements) const {
  std::string script;
  for (const std::string& statement : statements) {
    if (!statement.empty()) append(script, statement, "\n;\n");
  }
  if (!script.empty()) send(session_, {.sql = script});
}

std::vector<List> Storage::query(std::string_view sql) const {
  return send(session_, {.sql = sql, .fetch = true}).rows;
}

void Storage::transact(const std::function<void()>& work) const {
  send(session_, {.sql = "BEGIN"});
  try {
    work();
    send(session_, {.sql = "COMMIT"});
  } catch (...) {
    session_.rollback();
    throw;
  }
}

StringMap<std::string> Storage::stamps(const std::vector<const Listed*>& relations) const {
  StringMap<std::string> stamps;
  std::vector<const Listed*> tables;
  for (const Listed* relation : relations) {
    stamps[relation->place.key] = md5_hex(relation->kind + relation->shape).substr(0, 16);
    if (relation->kind == "table") tables.push_back(relation);
  }
  for (size_t first = 0; first < tables.size(); first += kStampsPerQuery) {
    Strings columns;
    for (size_t i = first; i < std::min(first + kStampsPerQuery, tables.size()); ++i)
      columns.push_back(cat('(', rows_stamp(tables[i]->place), ") as stamp_", i));
    const List row = query("select " + join(columns, ",\n")).at(0);
    for (size_t i = 0; i < row.size(); ++i) append(stamps[tables[first + i]->place.key], ' ', row[i].str());
  }
  return stamps;
}

std::string Storage::catalog_with(std::string_view view, const std::vector<Displaced>& stand_ins) const {
  const std::string listed = cat("information_schema.", view, " as listed");
  std::string visible = cat("select * from ", listed, " where left(table_schema, 7) != 'plait__'");
  if (stand_ins.empty()) return visible;
  Strings rows;
  for (const auto& [place, location, poses_as_table] : stand_ins)
    rows.push_back(cat('(', text_list({place.schema, place.name, location}), ", ",
                       poses_as_table ? "true" : "false", ')'));
  const std::string moved =
      cat("(values ", join(rows, ", "), ") as moved (published, name, location, poses)");
  const std::string same = cat("moved.name = table_name and table_catalog = ",
                               quote_string(session_.adapter().default_database()));
  std::vector<std::pair<std::string, std::string>> columns{{"table_schema", "moved.published"}};
  if (view == "tables")
    columns.emplace_back("table_type", "case when poses then 'BASE TABLE' else listed.table_type end");
  return cat(
      visible, " and not exists (select 1 from ", moved, " where published = table_schema and ", same,
      ") union all ",
      select_replacing(columns, cat(listed, " join ", moved, " on location = table_schema and ", same)));
}

std::string Storage::text_list(const Strings& texts) {
  Strings literals;
  for (const std::string& text : texts) literals.push_back(quote_string(text));
  return join(literals, ", ");
}

std::unique_ptr<Storage> make_storage(Session& session) {
  const std::string_view type = session.adapter().type();
  if (type == "duckdb") return make_duckdb_storage(session);
  if (type == "postgres") return make_postgres_storage(session);
  throw Error(ErrorKind::kRuntime,
              cat("plait keeps state and publishes on duckdb and postgres, not on ", type, '.'));
}

}  // namespace plait
