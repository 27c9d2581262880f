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
