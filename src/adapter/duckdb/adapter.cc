#include "adapter/duckdb/adapter.h"

#include "adapter/duckdb/external.h"
#include "adapter/session.h"
#include "base/interrupt.h"
#include "engine/python_host.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

constexpr BehaviorFlag kFlags[] = {{"duckdb_float_as_double"}};
constexpr std::string_view kIntegerTypes[] = {
    "tinyint", "smallint", "integer", "bigint", "hugeint", "utinyint", "usmallint", "uinteger", "ubigint",
    "int1",    "int2",     "int4",    "int8",   "short",   "int",      "signed",    "long"};
constexpr std::string_view kFloatTypes[] = {"real", "float", "float4", "float8", "double"};

const WarehouseTraits& duck_traits() {
  static const WarehouseTraits traits = {
      .type = "duckdb",
      .ignores_identifier_case = true,
      .relations = {.class_name = "DuckDBRelation", .subquery_needs_alias = false},
      .columns = {.class_name = "DuckDBColumn",
                  .integer_types = kIntegerTypes,
                  .float_types = kFloatTypes,
                  .has_structs = true},
      .loading = {.longest_number_type = "text", .exact_nulls = true},
      .behavior_flags = kFlags,
      .own_methods = duck_methods(),
  };
  return traits;
}

// The profile names errors as the Python driver does: "IO Error: ..." is an IOException.
bool is_retryable(const Error& error, const Strings& names) {
  const std::string_view message = error.what();
  const std::string kind = contains(message, "DuckDB database")
                               ? "IO"
                               : replace_all(message.substr(0, message.find(" Error")), " ", "");
  return includes(names, cat(replace_all(kind, "TransactionContext", "Transaction"), "Exception"));
}

template <typename Work>
auto with_retries(int64_t attempts, const Strings& retryable, const Work& work) {
  for (int64_t attempt = 1;; ++attempt) {
    try {
      return work();
    } catch (const Error& error) {
      if (attempt >= attempts || !is_retryable(error, retryable)) throw;
    }
    pause_before_retry(int64_t{1} << std::min<int64_t>(attempt - 1, 10));
  }
}

class RetryingConnection final : public Connection {
 public:
  RetryingConnection(std::unique_ptr<Connection> inner, const DuckProfile& profile)
      : inner_(std::move(inner)), profile_(profile) {}

  // Statement by statement, so that one which has succeeded is not run twice.
  ResultSet execute(const Query& query) override {
    ResultSet result{.status = "OK"};
    for (const std::string_view sql : split_statements(query.sql)) {
      const bool repeatable = transaction_effect(sql) == TransactionEffect::kNone;
      result = with_retries(repeatable ? profile_.query_attempts : 1, profile_.retryable,
                            [&] { return inner_->execute({sql, query.fetch, query.limit}); });
    }
    return result;
  }
  void load(std::string_view table, const Strings& columns, TextRows& rows) override {
    inner_->load(table, columns, rows);
  }
  std::string bind(std::string_view sql, const Value& bindings) const override {
    return inner_->bind(sql, bindings);
  }
  bool in_transaction() const override { return inner_->in_transaction(); }
  void cancel() override { inner_->cancel(); }
  bool reset() override { return inner_->reset(); }

 private:
  std::unique_ptr<Connection> inner_;
  const DuckProfile& profile_;
};

}  // namespace

DuckAdapter::DuckAdapter(const AdapterSettings& settings, DuckProfile profile)
    : Warehouse(duck_traits(), settings.quoting, profile.target["database"].str(),
                profile.target["schema"].str()),
      profile_(std::move(profile)) {}

void DuckAdapter::connection_released() {
  const bool in_memory = profile_.path.empty() || profile_.path.starts_with(":memory:");
  if (!profile_.keep_open && !in_memory) pool().if_unused([this] { database_.reset(); });
}

Value DuckAdapter::make_source_relation(const RelationName& name, const Value& source) const {
  RelationData data = relation(name);
  data.external = external_location(source);
  return plait::make_relation(std::move(data));
}

DuckDatabase& DuckAdapter::database() {
  const std::lock_guard lock(database_mutex_);
  if (database_) return *database_;
  if (!profile_.unsupported.empty()) throw Error(ErrorKind::kRuntime, profile_.unsupported);
  if (open_failure_) throw Error(*open_failure_);
  try {
    auto opened = with_retries(profile_.connect_attempts, profile_.retryable, [&] {
      return std::make_unique<DuckDatabase>(profile_.path, profile_.options, opener_);
    });
    for (const std::string& sql : profile_.database_set_up) opened->connect()->execute({.sql = sql});
    database_ = std::move(opened);
  } catch (const Error& error) {
    open_failure_ = error;  // Or each node would sit through the retries.
    throw;
  }
  return *database_;
}

std::unique_ptr<Connection> DuckAdapter::connect() {
  std::unique_ptr<Connection> connection = database().connect();
  for (const std::string& sql : profile_.connection_set_up) connection->execute({.sql = sql});
  if (profile_.query_attempts > 1)
    return std::make_unique<RetryingConnection>(std::move(connection), profile_);
  return connection;
}

std::optional<PythonFailure> DuckAdapter::run_python(Session& session, const PythonJob& job) {
  std::optional<PythonFailure> failure;
  // Holding a connection opens the database, logs the job, and lets Ctrl-C reach it.
  session.send(job.code, false, [&](Connection& /*connection*/) -> ResultSet {
    const Value answer = ask_python(Value::dict({{"do", "run"},
                                                 {"name", job.name},
                                                 {"code", job.code},
                                                 {"path", job.path},
                                                 {"set_up", profile_.connection_set_up},
                                                 {"module_paths", profile_.module_paths}}));
    if (answer["error"].is_none()) return {.status = "OK"};
    throw_if_interrupted();
    failure = {.traceback = answer["error"].str()};
    if (answer["line"].is_int()) failure->line = answer["line"].as_int();
    return {.status = "The Python model failed"};
  });
  return failure;
}

std::string_view DuckAdapter::tolerate_failure_sql() const {
  if (DuckDatabase::major_version() < 2) return {};
  return "set current_transaction_invalidation_policy = 'SYNTACTIC_ERRORS_DO_NOT_INVALIDATE'";
}

// DuckDB takes no database in a foreign key's target.
std::string DuckAdapter::foreign_key_target(std::string_view relation) const {
  const size_t dot = find_unquoted(relation, '.');
  const bool has_database =
      dot != std::string_view::npos && find_unquoted(relation, '.', dot + 1) != std::string_view::npos;
  return std::string(has_database ? relation.substr(dot + 1) : relation);
}

}  // namespace plait
