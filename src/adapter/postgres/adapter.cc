#include "adapter/postgres/adapter.h"

#include "adapter/postgres/index_changes.h"
#include "base/hash.h"
#include "engine/postgres/types.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

using Call = const AdapterCall&;

constexpr size_t kLongestName = 63;
constexpr BehaviorFlag kFlags[] = {{"postgres_skip_autocommit_transaction_statements", true}};
constexpr NamePair kAliases[] = {{"dbname", "database"}, {"pass", "password"}};
constexpr std::string_view kTablesAndViews[] = {"table", "view"};

constexpr Method<Relation> kRelationMethods[] = {
    {"relation_max_name_length", [](Relation&, const Args&) { return Value(kLongestName); }},
    {"get_materialized_view_config_change_collection", index_changes},
};

Value verify_database(Call call) {
  const std::string database = replace_all(call.args.required(0, "database").str(), "\"", "");
  const std::string& own = call.warehouse.default_database();
  if (equals_ignoring_case(database, own)) return "";
  throw Error(ErrorKind::kRuntime,
              cat("Cross-db references not allowed in postgres (", database, " vs ", own, ")"));
}

Value get_column_schema_from_query(Call call) {
  const std::string sql = call.session->with_comment(call.args.required(0, "sql").str());
  List columns;
  for (const ResultColumn& column : call.session->query({.sql = sql, .fetch = true, .limit = 0}).columns) {
    std::string type(pq::driver_type_name(column.type_code));
    if (type.empty()) type = cat("unknown type_code ", column.type_code);
    columns.push_back(
        make_column({&call.warehouse.traits().columns, column.name, type == "STRING" ? "TEXT" : type}));
  }
  return Value::list(std::move(columns));
}

constexpr AdapterMethod kMethods[] = {
    {"verify_database", verify_database},
    {"get_column_schema_from_query", get_column_schema_from_query, StandIn::kEmptyList},
};

constexpr WarehouseTraits kTraits = {
    .type = "postgres",
    .project = {.key_aliases = kAliases},
    .relations = {.class_name = "PostgresRelation",
                  .max_name_length = kLongestName,
                  .renameable_types = kTablesAndViews,
                  .replaceable_types = kTablesAndViews,
                  .own_methods = kRelationMethods},
    .columns = {.class_name = "PostgresColumn", .has_unbounded_text = true},
    .loading = {.longest_number_type = "numeric"},
    .behavior_flags = kFlags,
    .own_methods = kMethods,
};

// An expression for the relation's type, NULL if there is none. It needs no privilege on the schema.
std::string type_sql(const Warehouse& warehouse, const RelationData& relation) {
  return cat(
      "(select case c.relkind when 'v' then 'view' when 'm' then 'materialized_view' else 'table' end "
      "from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace "
      "where c.relkind in ('r', 'p', 'v', 'm') and n.nspname = ",
      quote_string(warehouse.folded(relation, RelationData::kSchema)),
      " and c.relname = ", quote_string(warehouse.folded(relation, RelationData::kIdentifier)), ")");
}

List first_row(Session& session, const std::string& sql) {
  ResultSet result = session.query({.sql = sql, .fetch = true});
  return result.rows.empty() ? List() : std::move(result.rows.front());
}

std::string describe_holder(Session& session, int64_t key) {
  const List holder = first_row(
      session,
      cat("select concat('server process ', l.pid, ' (', concat_ws(', ', 'user ' || a.usename, "
          "'application ' || nullif(a.application_name, ''), 'from ' || host(a.client_addr), "
          "'connected ' || date_trunc('second', a.backend_start)), ')') "
          "from pg_catalog.pg_locks l left join pg_catalog.pg_stat_activity a using (pid) "
          "where l.locktype = 'advisory' and l.granted and l.objsubid = 1 and (l.classid::int8 << 32 | "
          "l.objid::int8) = ",
          key,
          " and l.database = (select oid from pg_catalog.pg_database where datname = current_database())"));
  return holder.empty() ? "a process that has just ended" : holder.front().str();
}

}  // namespace

PostgresAdapter::PostgresAdapter(const AdapterSettings& settings, PostgresProfile profile)
    : Warehouse(kTraits, settings.quoting, profile.target["database"].str(), profile.target["schema"].str()),
      profile_(std::move(profile)) {
  profile_.server.on_cascade = [this] { cascaded_ = true; };
}

std::unique_ptr<Connection> PostgresAdapter::connect() {
  for (int64_t retry = 0;; ++retry) {
    try {
      return connect_to_postgres(profile_.server);
    } catch (const Error& error) {
      if (error.diagnostic().kind != ErrorKind::kDatabase || retry >= profile_.target["retries"].as_int())
        throw;
    }
    pause_before_retry(retry * retry);
  }
}

bool PostgresAdapter::uses_transactions() const {
  return !profile_.target["autocommit"].truthy() || !behavior_flag(kFlags[0]);
}

// Another run may have built the relation since its schema was listed, so its type is read again. That is a
// second statement in the same round trip, because only a later statement sees all that the last holder did.
void PostgresAdapter::lock_relation(Session& session, const RelationData& relation) {
  const std::string name = cat("plait ", folded(relation, RelationData::kSchema), '.',
                               folded(relation, RelationData::kIdentifier));
  const auto key = static_cast<int64_t>(std::stoull(md5_hex(name).substr(0, 15), nullptr, 16));
  const std::string type = type_sql(*this, relation);
  List row =
      first_row(session, cat("select set_config('plait.locked', pg_try_advisory_lock(", key,
                             ")::text, true); select ", type, ", current_setting('plait.locked')::boolean"));
  if (!row[1].truthy()) {
    listener().inform(cat("Waiting for the lock on ", relation.render(),
                          ", held by another run: ", describe_holder(session, key), "."));
    session.query({.sql = cat("select pg_advisory_lock(", key, ")")});
    row = first_row(session, cat("select ", type));
  }
  update_cache(relation, row[0]);
}

Value PostgresAdapter::confirm_cached(Session& session, Value relation) {
  const RelationData& data = relation_data(relation);
  if (!cascaded_ || (data.type != "view" && data.type != "materialized_view")) return relation;
  return first_row(session, cat("select ", type_sql(*this, data)))[0].is_none() ? Value() : relation;
}

void PostgresAdapter::update_cache(const RelationData& relation, const Value& type) {
  const std::string name = folded(relation, RelationData::kIdentifier);
  const RelationData stored{.rules = relation.rules,
                            .path = {default_database(), folded(relation, RelationData::kSchema), name},
                            .type = type.str()};
  cached_schema(relation).change(name, type.is_none() ? Value() : plait::make_relation(stored));
}

}  // namespace plait
