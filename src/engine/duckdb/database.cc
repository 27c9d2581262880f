#include "engine/duckdb/database.h"

#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <cctype>

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "engine/duckdb/results.h"
#include "engine/python_host.h"
#include "engine/sql_text.h"
#include "value/operations.h"
#include "value/time/zone.h"

namespace plait {
namespace {

using duck::api;
using duck::Handle;
using duck::Owned;

[[noreturn]] void fail(const char* message) {
  throw Error(ErrorKind::kDatabase, message != nullptr ? message : "DuckDB failed without a message.");
}

struct OwnedResult : duck::Result {
  OwnedResult() = default;
  OwnedResult(const OwnedResult&) = delete;
  OwnedResult& operator=(const OwnedResult&) = delete;
  ~OwnedResult() { api().destroy_result(this); }
};

// The rows that were not flushed are dropped, not written.
void abandon_appender(Handle* appender) {
  if (*appender == nullptr) return;
  api().appender_clear(*appender);
  api().appender_destroy(appender);
}

// `$1` and `$name`.
std::string bind_named(std::string_view sql, const Value& bindings) {
  std::string out;
  size_t done = 0;
  for (size_t at = 0; (at = find_unquoted(sql, '$', done)) != std::string_view::npos;) {
    size_t end = at + 1;
    while (end < sql.size() && (std::isalnum(static_cast<unsigned char>(sql[end])) != 0 || sql[end] == '_'))
      ++end;
    const Value name = sql.substr(at + 1, end - at - 1);
    const auto value = get_item(bindings, bindings.is_dict() ? name : Value(to_int(name).as_int() - 1));
    if (!value) throw Error(ErrorKind::kDatabase, cat("No value is bound to $", name.str(), "."));
    append(out, sql.substr(done, at - done), sql_literal(*value));
    done = end;
  }
  return out.append(sql.substr(done));
}

class DuckConnection final : public Connection {
 public:
  DuckConnection(Handle database, bool runs_python)
      : handle_(nullptr, api().disconnect), runs_python_(runs_python) {
    if (api().connect(database, handle_.address()) != 0) fail("Cannot connect to DuckDB.");
  }

  // The C API gives the first result of several, and does not tell whether a transaction is open;
  // sending statements one by one answers both.
  ResultSet execute(const Query& query) override {
    ResultSet set{.status = "OK"};
    const std::vector<std::string_view> statements = split_statements(query.sql);
    for (const std::string_view& statement : statements) {
      const TransactionEffect effect = transaction_effect(statement);
      if (effect == TransactionEffect::kEnds) in_transaction_ = false;
      OwnedResult result;
      if (api().query(handle_.get(), std::string(statement).c_str(), &result) != 0) {
        fail(api().result_error(&result));
      }
      if (effect == TransactionEffect::kBegins) in_transaction_ = true;
      if (&statement == &statements.back()) read(result, query, set);
    }
    show_in_session_zone(set);
    return set;
  }

  void load(std::string_view table, const Strings& columns, TextRows& rows) override {
    const std::string sql =
        cat("insert into ", table, " (", join(columns, ", "), ") select * from appended_data");
    const Owned text(api().create_logical_type(static_cast<int>(duck::Type::kVarchar)),
                     api().destroy_logical_type);
    std::vector<Handle> types(columns.size(), text.get());
    Owned appender(nullptr, abandon_appender);
    const auto check = [&](duck::State state) {
      if (state != 0) fail(api().appender_error(appender.get()));
    };
    const duck::Api& duck = api();
    check(duck.appender_create_query(handle_.get(), sql.c_str(), types.size(), types.data(), nullptr, nullptr,
                                     appender.address()));
    for (size_t row = 0; row < rows.size(); ++row) {
      throw_if_interrupted();
      for (size_t column = 0; column < columns.size(); ++column) {
        const std::optional<std::string_view> cell = rows.cell(row, column);
        check(cell ? duck.append_varchar_length(appender.get(), cell->data(), cell->size())
                   : duck.append_null(appender.get()));
      }
      check(duck.appender_end_row(appender.get()));
    }
    check(duck.appender_flush(appender.get()));
  }

  std::string bind(std::string_view sql, const Value& bindings) const override {
    if (bindings.is_dict() || find_unquoted(sql, '?') == std::string_view::npos)
      return bind_named(sql, bindings);
    std::string out;
    size_t done = 0;
    for (const Value& value : iterate(bindings)) {
      const size_t at = find_unquoted(sql, '?', done);
      if (at == std::string_view::npos) fail("The statement has fewer placeholders than bindings.");
      append(out, sql.substr(done, at - done), sql_literal(value));
      done = at + 1;
    }
    return out.append(sql.substr(done));
  }

  bool in_transaction() const override { return in_transaction_; }
  void cancel() override {
    api().interrupt(handle_.get());
    if (runs_python_) ask_python(Value::dict({{"do", "cancel"}}));
  }
  bool reset() override { return false; }  // A new connection takes microseconds.

 private:
  static void read(duck::Result& result, const Query& query, ResultSet& set) {
    if (api().result_return_type(result) == duck::kChangedRows) {
      const auto count = static_cast<int64_t>(api().rows_changed(&result));
      set.rows_affected = count;
      append(set.status, ' ', count);
      if (query.fetch) {
        set.columns = duck::read_columns(result);
        set.rows = {{count}};
      }
    } else if (query.fetch) {
      set.columns = duck::read_columns(result);
      set.rows = duck::read_rows(result, query.limit);
    }
  }

  void show_in_session_zone(ResultSet& set) {
    if (set.rows.empty() || std::ranges::count(set.columns, TypeFamily::kInstant, &ResultColumn::family) == 0)
      return;
    const std::string name =
        execute({.sql = "select current_setting('TimeZone')", .fetch = true}).rows[0][0].str();
    const std::optional<Value> zone = name.ends_with("UTC") ? std::nullopt : find_pytz_zone(name);
    for (size_t column = 0; zone && column < set.columns.size(); ++column) {
      for (List& row : set.rows) {
        if (set.columns[column].family != TypeFamily::kInstant || row[column].is_none()) continue;
        // Infinity is the first or last moment there is, and has no room to move.
        if (const std::string text = row[column].str(); text.starts_with("0001") || text.starts_with("9999"))
          continue;
        row[column] = row[column]
                          .as_object()
                          .call_method("astimezone", {.positional = {&*zone, 1}})
                          .value_or(row[column]);
      }
    }
  }

  Owned handle_;
  bool runs_python_;
  bool in_transaction_ = false;
};

bool is_open_in_this_process(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return false;
  return std::ranges::any_of(list_folder("/proc/self/fd"), [&](const std::string& descriptor) {
    struct stat other{};
    return fstat(std::stoi(descriptor), &other) == 0 && other.st_dev == file.st_dev &&
           other.st_ino == file.st_ino;
  });
}

std::string describe_open_failure(const std::string& path, std::string_view cause) {
  constexpr std::string_view kHolder = "Conflicting lock is held in ";
  const size_t holder = cause.find(kHolder);
  if (holder == std::string_view::npos) return cat("Cannot open the DuckDB database ", path, ": ", cause);
  const std::string_view rest = cause.substr(holder + kHolder.size());
  const size_t end = rest.find(')');
  return cat("The DuckDB database ", path, " is locked by another process, ",
             rest.substr(0, end == std::string_view::npos ? end : end + 1),
             ". Close it there and try again.");
}

}  // namespace

DuckDatabase::DuckDatabase(const std::string& path)
    : DuckDatabase(path, Value::dict({{"autoinstall_known_extensions", false}}).entries()) {}

DuckDatabase::DuckDatabase(const std::string& path, const Dict& options, Opener opener) : opener_(opener) {
  // DuckDB's lock keeps out only other processes, and two openings of one file would corrupt it.
  if (is_open_in_this_process(path)) {
    throw Error(ErrorKind::kDatabase,
                cat("The DuckDB database ", path,
                    " is already open in this process. Close that connection and try again."));
  }
  if (opener == Opener::kPython) {
    open_in_python(path, options);
  } else {
    open_natively(path, options);
  }
}

void DuckDatabase::open_in_python(const std::string& path, const Dict& options) {
  Dict texts;
  for (const auto& [name, value] : options) texts.put(name, value.str());
  const Value answer =
      ask_python(Value::dict({{"do", "open"}, {"path", path}, {"options", std::move(texts)}}));
  if (!answer["handle"].is_int())
    throw Error(ErrorKind::kDatabase, describe_open_failure(path, answer["error"].str()));
  handle_ = std::bit_cast<void*>(answer["handle"].as_int());
}

void DuckDatabase::open_natively(const std::string& path, const Dict& options) {
  Owned config(nullptr, api().destroy_config);
  api().create_config(config.address());
  for (const auto& [name, value] : options) {
    if (api().set_config(config.get(), name.str().c_str(), value.str().c_str()) != 0) {
      throw Error(ErrorKind::kDatabase,
                  cat("DuckDB refuses the value of '", name.str(), "' in config_options."));
    }
  }
  char* error = nullptr;
  if (api().open_ext(path.c_str(), &handle_, config.get(), &error) == 0) return;
  const std::string message = describe_open_failure(path, error != nullptr ? error : "");
  api().free(error);
  throw Error(ErrorKind::kDatabase, message);
}

DuckDatabase::~DuckDatabase() {
  api().close(&handle_);
  if (opener_ == Opener::kPython) ask_python(Value::dict({{"do", "close"}}));
}

std::unique_ptr<Connection> DuckDatabase::connect() {
  return std::make_unique<DuckConnection>(handle_, opener_ == Opener::kPython);
}

int DuckDatabase::major_version() { return std::stoi(api().library_version() + 1); }  // "v2.0.1"

}  // namespace plait
