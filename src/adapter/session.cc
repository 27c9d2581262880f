#include "adapter/session.h"

#include "adapter/interceptor.h"
#include "adapter/record.h"
#include "adapter/redirect.h"
#include "adapter/warehouse.h"
#include "base/interrupt.h"
#include "base/secrets.h"
#include "engine/sql_text.h"

namespace plait {

Value Response::to_dict() const {
  Dict fields;
  fields.set("_message", message);
  if (code) fields.set("code", code);
  if (rows_affected) fields.set("rows_affected", *rows_affected);
  return fields;
}

Value Response::to_value() const {
  return make_record("AdapterResponse",
                     Value::dict({{"_message", message},
                                  {"code", code},
                                  {"rows_affected", rows_affected ? Value(*rows_affected) : Value()},
                                  {"query_id", Value()}}),
                     message);
}

Response Response::from_value(const Value& value) {
  if (value.type_name() != "AdapterResponse") return {.message = value.str()};
  const Value rows = field_of(value, "rows_affected");
  return {value.str(), optional_text(field_of(value, "code")),
          rows.is_int() ? std::optional(rows.as_int()) : std::nullopt};
}

Session::Session(Adapter& adapter, std::string name)
    : warehouse_(adapter.warehouse()), name_(std::move(name)) {}

Session::~Session() {
  try {
    rollback();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a lost connection has rolled back.
  }
  if (connection_ != nullptr) {
    warehouse_.pool().release(*connection_);
    warehouse_.connection_released();
  }
  for (const std::string& lock : locks_) warehouse_.locks().unlock(lock);
}

Adapter& Session::adapter() const { return warehouse_; }

MacroRunner Session::set_macro_runner(MacroRunner runner) {
  return std::exchange(macro_runner_, std::move(runner));
}

Value Session::run_macro(std::string_view name, const Args& args) {
  if (!macro_runner_) throw Error(ErrorKind::kRuntime, cat("The macro ", name, " cannot be called here."));
  return MacroRunner(macro_runner_)(name, args);  // A copy: the call may set another runner.
}

Value Session::run_macro(std::string_view name,
                         std::initializer_list<std::pair<std::string_view, Value>> arguments) {
  std::vector<Keyword> keywords;
  for (const auto& [parameter, value] : arguments) keywords.push_back({parameter, value});
  return run_macro(name, Args{.keywords = keywords});
}

void Session::set_query_comment(std::string text, bool append) {
  comment_ = trim(text);
  append_comment_ = append;
}

void Session::before_first_statement(std::function<void()> preparation) {
  preparation_ = std::move(preparation);
}

void Session::prepare() {
  if (const std::function<void()> preparation = std::exchange(preparation_, nullptr)) preparation();
}

std::string Session::with_comment(std::string_view sql) {
  prepare();
  if (comment_.empty()) return std::string(sql);
  if (!append_comment_) return cat("/* ", comment_, " */\n", sql);
  sql = sql.substr(0, sql.find_last_not_of(" \t\r\n") + 1);
  const bool terminated = sql.ends_with(';');
  return cat(sql.substr(0, sql.size() - (terminated ? 1 : 0)), "\n/* ", comment_, " */",
             terminated ? ";" : "");
}

Executed Session::execute(std::string_view sql, const ExecuteOptions& options) {
  if (interceptor_ == nullptr) return execute_now(sql, options);
  return interceptor_->execute(sql, options, [&] { return execute_now(sql, options); });
}

Executed Session::execute_now(std::string_view sql, const ExecuteOptions& options) {
  ResultSet result =
      query({.sql = with_comment(sql), .fetch = options.fetch, .limit = options.limit}, options.auto_begin);
  Strings names;
  for (ResultColumn& column : result.columns) names.push_back(std::move(column.name));
  return {{std::move(result.status), std::move(result.code), result.rows_affected},
          names.empty() ? empty_table() : make_table(std::move(names), std::move(result.rows))};
}

Value Session::redirected(const Value& relation) const {
  return redirect_ == nullptr ? relation : redirect_->relation(relation);
}

ResultSet Session::query(const Query& given, bool auto_begin) {
  const std::string sql = redirect_ == nullptr ? "" : redirect_->statement(given.sql);
  const Query query{redirect_ == nullptr ? given.sql : sql, given.fetch, given.limit};
  return send(query.sql, auto_begin, [&](Connection& connection) { return connection.execute(query); });
}

ResultSet Session::send(std::string_view logged_sql, bool auto_begin,
                        const std::function<ResultSet(Connection&)>& work) {
  throw_if_interrupted();
  if (interceptor_ != nullptr) interceptor_->before_sending();
  prepare();
  if (connection_ == nullptr) connection_ = &warehouse_.pool().acquire([&] { return warehouse_.connect(); });
  const bool wants_transaction =
      std::exchange(transaction_promised_, false) || (auto_begin && warehouse_.uses_transactions());
  const TransactionEffect effect = transaction_effect(logged_sql);
  if (wants_transaction && !transaction_is_open() && effect != TransactionEffect::kBegins) send_now("BEGIN");
  try {
    if (attempting_ && transaction_is_open() && !warehouse_.tolerate_failure_sql().empty()) {
      send_now(warehouse_.tolerate_failure_sql());
    }
    ResultSet result = send_now(logged_sql, work);
    if (!transaction_is_open()) on_rollback_.clear();
    return result;
  } catch (const Error&) {
    if (!attempting_) attempt([&] { rollback(); });
    throw_if_interrupted();
    throw;
  }
}

ResultSet Session::send_now(std::string_view logged_sql, const std::function<ResultSet(Connection&)>& work) {
  const double start = steady_seconds();
  const auto report = [&](std::string_view outcome, bool failed) {
    const double seconds = steady_seconds() - start;
    warehouse_.listener().statement_ended(
        {name_, mask_secrets(std::string(logged_sql)), outcome, failed, seconds});
  };
  try {
    ResultSet result = work(*connection_);
    report(result.status, false);
    return result;
  } catch (const Error& error) {
    report(mask_secrets(error.what()), true);
    throw;
  }
}

void Session::send_now(std::string_view sql) {
  send_now(sql, [&](Connection& connection) { return connection.execute({.sql = sql}); });
}

std::optional<Error> Session::attempt(const std::function<void()>& work) {
  const bool outer = std::exchange(attempting_, true);
  std::optional<Error> failure;
  try {
    work();
  } catch (const Error& error) {
    failure = error;
  }
  attempting_ = outer;
  throw_if_interrupted();
  // COMMIT would quietly discard a transaction that did not survive; this makes it fail loudly.
  if (failure && transaction_is_open()) query({.sql = "select 1"});
  return failure;
}

bool Session::transaction_is_open() const { return connection_ != nullptr && connection_->in_transaction(); }

void Session::begin() { transaction_promised_ = warehouse_.uses_transactions(); }

void Session::commit() {
  transaction_promised_ = false;
  if (transaction_is_open()) query({.sql = "COMMIT"});
  on_rollback_.clear();
}

void Session::rollback() {
  transaction_promised_ = false;
  for (; !on_rollback_.empty(); on_rollback_.pop_back()) on_rollback_.back()();
  if (transaction_is_open()) send_now("ROLLBACK");
}

void Session::hold_lock(const std::string& name) {
  if (includes(locks_, name)) return;
  warehouse_.locks().lock(name);
  locks_.push_back(name);
}

void Session::lock_relation(const Value& relation) {
  warehouse_.lock_relation(*this, relation_data(relation));
}

}  // namespace plait
