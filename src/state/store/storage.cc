#include "state/store/storage.h"

#include "base/hash.h"
#include "engine/connection.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

// Planning a union takes more than linear time.
constexpr ptrdiff_t kStampsPerQuery = 50;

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

Strings Storage::columns_of(std::string_view rows) const {
  const std::string sql = cat("select * from ", rows, " as plait_row where false");
  Strings names;
  for (ResultColumn& column : send(session_, {.sql = sql, .fetch = true}).columns)
    names.push_back(std::move(column.name));
  return names;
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

StringMap<std::string> Storage::shapes(const std::vector<const Listed*>& relations) const {
  StringMap<std::string> shapes;
  for (const Listed* relation : relations) shapes[relation->place.key] = relation->shape;
  return shapes;
}

StringMap<Stamp> Storage::stamps(const std::vector<const Listed*>& relations, const State& state) const {
  StringMap<WriteSign> signs = write_signs(relations);
  std::unordered_map<std::string_view, const NodeVersion*> live;
  for (const auto& [id, version] : state.versions) {
    if (version.live) live[version.place.key] = &version;
  }
  StringMap<Stamp> stamps;
  std::vector<const Listed*> doubtful;
  for (const Listed* relation : relations) {
    const WriteSign& sign = signs[relation->place.key];
    const NodeVersion* known = live[relation->place.key];
    const bool is_known = sign.is_current && known != nullptr && known->sign == sign.text;
    stamps[relation->place.key] = {is_known ? known->stamp : "", sign.text};
    if (!is_known) doubtful.push_back(relation);
  }
  StringMap<std::string> shape = shapes(doubtful);
  Strings scans;
  for (const Listed* relation : doubtful) {
    const std::string& key = relation->place.key;
    stamps[key].text = md5_hex(relation->kind + shape[key]).substr(0, 16);
    if (relation->kind == "table")
      scans.push_back(cat("select ", quote_string(key), ", ", rows_stamp(), " from ", sql(relation->place)));
  }
  for (auto first = scans.begin(); first != scans.end();) {
    const auto last = first + std::min(kStampsPerQuery, scans.end() - first);
    for (const List& row : query(join(Strings(std::exchange(first, last), last), "\nunion all ")))
      append(stamps[row[0].str()].text, ' ', row[1].str());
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
