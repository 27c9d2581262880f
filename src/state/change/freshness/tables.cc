#include "state/change/freshness/tables.h"

#include <deque>

#include "engine/connection.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

using Found = TableFreshness::Found;

// What is read unasked takes about a second.
constexpr int64_t kMostDuckDbCells = 20'000'000;
constexpr int64_t kMostPostgresRows = 5'000'000;

constexpr std::string_view kDuckDbListing = R"(
select lower(table_name), database_name, schema_name, sql, false, estimated_size, column_count, type
from duckdb_tables() join duckdb_databases() using (database_name) where not temporary
union all
select lower(view_name), database_name, schema_name, sql, true, 0, 0, type
from duckdb_views() v join duckdb_databases() using (database_name) where not temporary and not v.internal)";

constexpr std::string_view kPostgresLookup = R"(
select c.relkind::text, n.nspname::text,
  case c.relkind when 'v' then pg_get_viewdef(c.oid) else (
    select string_agg(concat_ws(' ', attnum, attname, format_type(atttypid, atttypmod), attcollation), ','
                      order by attnum)
    from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) end,
  (with recursive family(id) as (select c.oid union select inhrelid from pg_inherits, family where inhparent = id)
   select case when bool_or(relkind = 'f') then -1 else sum(greatest(reltuples, 0))::bigint end
   from family join pg_class on oid = id)
from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = to_regclass()";

constexpr std::string_view kPostgresTablesOver = R"(
select nspname::text, relname::text from pg_class join pg_namespace n on n.oid = relnamespace
where relkind in ('r', 'm') and has_schema_privilege(n.oid, 'usage') and reltuples > )";

bool is_duckdb(const Session& session) { return session.adapter().type() == "duckdb"; }

bool is_in_duckdb_file(const Session& session, const Found& table) {
  return is_duckdb(session) && equals_ignoring_case(table.database, session.adapter().default_database());
}

std::vector<List> rows_of(Session& session, std::string_view sql) {
  return session.query({.sql = sql, .fetch = true}).rows;
}

std::string sql_name(const Strings& name) {
  Strings parts;
  for (const std::string& part : name) parts.push_back(quote_identifier(part));
  return join(parts, ".");
}

Found find_in_postgres(Session& session, const Strings& name) {
  const std::vector<List> rows = rows_of(session, cat(kPostgresLookup, quote_string(sql_name(name)), ')'));
  if (rows.empty()) return {.doubt = "was not found"};
  const std::string kind = rows[0][0].str();
  Found found{.schema = rows[0][1].str(),
              .definition = rows[0][2].string_or(),
              .is_view = kind == "v",
              .rows = rows[0][3].as_int()};
  if (found.rows < 0 || !contains("rpmv", kind)) found.doubt = "is not stored in this database";
  if (found.schema == "pg_catalog" || found.schema == "information_schema")
    found.doubt = "is the engine's own";
  return found;
}

// In PostgreSQL every write gives a row a new place or a new transaction. DuckDB shows neither.
std::string scan_sql(const Session& session, const std::string& table) {
  if (is_duckdb(session)) {
    return cat(
        "select count(*), sum(md5_number_lower(plait_row::varchar)::hugeint)::varchar from (select "
        "row(*columns(*)) "
        "as plait_row from ",
        table, ')');
  }
  return cat(
      "select count(*), sum(hashtextextended(tableoid::text || ctid::text || xmin::text, 0))::text from ",
      table);
}

std::string method_of(const Node* source) {
  if (source == nullptr) return {};
  const Value& own = source->config["change_detection"];
  return (own.is_none() ? source->config["meta"]["change_detection"] : own).string_or();
}

}  // namespace

void TableFreshness::read_signs(Session& session) {
  if (is_duckdb(session)) return;
  const std::unique_ptr<Storage> storage = make_storage(session);
  std::deque<Listed> large;
  std::vector<const Listed*> tables;
  for (const List& row : storage->query(cat(kPostgresTablesOver, kMostPostgresRows)))
    tables.push_back(&large.emplace_back(Listed{storage->place(row[0].str(), row[1].str()), "table"}));
  signs_ = storage->write_signs(tables);
}

Freshness TableFreshness::by_write_sign(Session& session, const Found& table, const std::string& name) const {
  const std::unique_ptr<Storage> storage = make_storage(session);
  const Listed relation{storage->place(table.schema, name), "table", table.definition,
                        table.rows * table.columns};
  const StringMap<WriteSign> signs =
      is_in_duckdb_file(session, table) ? storage->write_signs({&relation}) : signs_;
  const auto sign = signs.find(relation.place.key);
  if (sign != signs.end() && sign->second.is_current) return {digest_of(table.definition, sign->second.text)};
  return Freshness::unknown("is too large to read, and the engine has no sure sign that it is unchanged");
}

TableState TableFreshness::look(Session& session, const Strings& name, const Node* source) {
  Answer* answer = nullptr;
  {
    const std::lock_guard lock(mutex_);
    answer = &answers_[{name, source}];
  }
  std::call_once(answer->once, [&] {
    const auto failure = session.attempt([&] { answer->state = ask(session, name, source); });
    if (failure) answer->state = {Freshness::unknown("could not be examined")};
  });
  return answer->state;
}

Found TableFreshness::find_in_duckdb(Session& session, const Strings& name) {
  std::call_once(listed_, [&] {
    session.attempt([&] {
      for (const List& row : rows_of(session, kDuckDbListing)) {
        listing_[row[0].str()].push_back({row[1].str(), row[2].str(), row[3].string_or(), row[4].truthy(),
                                          row[5].is_int() ? row[5].as_int() : 0, row[6].as_int(),
                                          row[7] == "duckdb" ? "" : "is not stored by DuckDB"});
      }
    });
  });
  std::vector<Found> found;
  if (const auto named = listing_.find(to_lower(name.back())); named != listing_.end()) found = named->second;
  std::erase_if(found, [&](const Found& table) {
    if (name.size() == 1) return false;
    const bool in_database = equals_ignoring_case(table.database, name[0]);
    const bool in_schema = equals_ignoring_case(table.schema, name[name.size() - 2]);
    return name.size() == 2 ? !in_database && !in_schema : !in_database || !in_schema;
  });
  if (found.size() == 1) return found[0];
  return {.doubt = found.empty() ? "was not found" : "may mean several tables"};
}

TableState TableFreshness::ask(Session& session, const Strings& name, const Node* source) {
  const std::string method = method_of(source);
  if (method == "never") return {Freshness::unknown("has `change_detection: never`")};
  if (!includes({"", "auto", "scan", "loaded_at_field"}, method)) {
    return {Freshness::unknown(
        cat("has `change_detection: ", method, "`, which is none of auto, scan, loaded_at_field and never"))};
  }
  const Found table = is_duckdb(session) ? find_in_duckdb(session, name) : find_in_postgres(session, name);
  std::string sql = scan_sql(session, sql_name(name));
  if (method == "loaded_at_field") {
    const Value& field = source->details["loaded_at_field"];
    if (!field.truthy()) return {Freshness::unknown("has no `loaded_at_field`")};
    sql = cat("select count(*), cast(max(", field.str(), ") as text) from ", sql_name(name));
  } else if (!table.doubt.empty()) {
    return {Freshness::unknown(table.doubt)};
  } else if (table.is_view) {
    return {.view_query = table.definition};
  } else if (method != "scan" && (is_duckdb(session) ? table.rows * table.columns > kMostDuckDbCells
                                                     : table.rows > kMostPostgresRows)) {
    return {by_write_sign(session, table, name.back())};
  }
  const auto scan = [&] {
    return Value(digest_of(table.definition, Value::list(rows_of(session, sql).at(0)).repr()).text());
  };
  const bool is_in_the_file = table.doubt.empty() && !table.is_view && method != "loaded_at_field" &&
                              is_in_duckdb_file(session, table);
  return {{Digest::from_text((is_in_the_file ? memo_.recall(session, sql, scan) : scan()).str())}};
}

Digest digest_session(Session& session) {
  const Strings names = is_duckdb(session)
                            ? Strings{"TimeZone",           "Calendar",          "default_order",
                                      "default_null_order", "default_collation", "integer_division"}
                            : Strings{"TimeZone", "DateStyle", "IntervalStyle"};
  Strings calls;
  for (const std::string& name : names) calls.push_back(cat("cast(current_setting('", name, "') as text)"));
  Hasher hasher;
  const std::vector<List> rows = rows_of(session, cat("select ", join(calls, ", ")));
  for (const Value& setting : rows.at(0)) {
    hasher.add(includes({"Etc/UTC", "GMT", "Etc/GMT"}, setting.str()) ? "UTC" : setting.str());
  }
  return hasher.finish();
}

}  // namespace plait
