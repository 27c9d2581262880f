#include "engine/postgres/server.h"

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/interrupt.h"
#include "engine/postgres/api.h"
#include "engine/postgres/types.h"
#include "engine/sql_text.h"
#include "value/operations.h"

namespace plait {
namespace {

using pq::api;
using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// What DISCARD ALL does, in a form that may share a round trip with the set-up.
constexpr std::string_view kReset =
    "close all; reset session authorization; reset all; deallocate all; unlisten *; "
    "select pg_advisory_unlock_all(); discard temp; discard sequences; ";

// Otherwise a killed run's statement goes on to its end, and holds its locks against the next run.
constexpr std::string_view kWatchClient = "set client_connection_check_interval to '1s'; ";

constexpr size_t kCopyBufferSize = size_t{1} << 16;

[[noreturn]] void fail(std::string_view message) {
  if (message.starts_with("ERROR:  ")) message.remove_prefix(8);
  throw Error(ErrorKind::kDatabase, std::string(trim(message)));
}

void append_copy_text(std::string& out, std::string_view text) {
  size_t done = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c != '\\' && c != '\t' && c != '\n' && c != '\r') continue;
    append(out, text.substr(done, at - done), '\\', "\\tnr"[std::string_view("\\\t\n\r").find(c)]);
    done = at + 1;
  }
  out += text.substr(done);
}

void read_status(PGresult* result, ResultSet& set) {
  set.status = api().cmdStatus(result);
  set.code = trim(std::string_view(set.status).substr(0, set.status.find_first_of("0123456789")));
  const std::string count = api().cmdTuples(result);
  set.rows_affected = count.empty() ? -1 : std::stoll(count);
}

void read_rows(PGresult* result, std::optional<size_t> limit, ResultSet& set) {
  const int width = api().nfields(result);
  for (int column = 0; column < width; ++column) {
    set.columns.push_back(pq::describe_column(api().fname(result, column), api().ftype(result, column),
                                              api().fmod(result, column)));
  }
  const auto available = static_cast<size_t>(api().ntuples(result));
  set.rows.resize(std::min(available, limit.value_or(available)), List(set.columns.size()));
  for (int row = 0; row < static_cast<int>(set.rows.size()); ++row) {
    for (int column = 0; column < width; ++column) {
      if (api().getisnull(result, row, column) != 0) continue;
      set.rows[row][column] = pq::decode(set.columns[column].type_code, api().getvalue(result, row, column));
    }
  }
}

PGconn* open(const PostgresServer& server) {
  std::vector<const char*> names = {"client_encoding"};
  std::vector<const char*> values = {"UTF8"};
  for (const auto& [name, value] : server.parameters) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return api().connectdbParams(names.data(), values.data(), 0);
}

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(const PostgresServer& server) : server_(server) { connect(); }

  ResultSet execute(const Query& query) override {
    send(query.sql);
    const Result result = last_result();
    ResultSet set;
    read_status(result.get(), set);
    if (query.fetch) read_rows(result.get(), query.limit, set);
    return set;
  }

  void load(std::string_view table, const Strings& columns, TextRows& rows) override {
    send(cat("copy ", table, " (", join(columns, ", "), ") from stdin"));
    const Result started(api().getResult(handle_.get()), api().clear);
    if (api().resultStatus(started.get()) != PGRES_COPY_IN) {
      last_result();
      fail(api().resultErrorMessage(started.get()));
    }
    try {
      copy_rows(columns.size(), rows);
    } catch (...) {
      api().putCopyEnd(handle_.get(), "abandoned");
      while (Result(api().getResult(handle_.get()), api().clear)) {
      }
      throw;
    }
    api().putCopyEnd(handle_.get(), nullptr);
    last_result();
  }

  // `%s`, `%(name)s` and `%%`.
  std::string bind(std::string_view sql, const Value& bindings) const override {
    List literals;
    Dict named;
    for (const auto& [name, value] : bindings.entries()) named.put(name, sql_literal(value));
    if (bindings.is_dict()) return apply(Operator::kModulo, sql, std::move(named)).str();
    for (const Value& value : iterate(bindings)) literals.emplace_back(sql_literal(value));
    return apply(Operator::kModulo, sql, Value::tuple(std::move(literals))).str();
  }

  bool in_transaction() const override {
    const PGTransactionStatusType status = api().transactionStatus(handle_.get());
    return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
  }

  void cancel() override {
    const std::lock_guard lock(canceller_mutex_);
    std::array<char, 256> unused_message{};
    api().cancel(canceller_.get(), unused_message.data(), unused_message.size());
  }

  // The answer is read before the next statement, so nobody waits for it.
  bool reset() override {
    if (resetting_) return true;
    resetting_ = api().transactionStatus(handle_.get()) == PQTRANS_IDLE &&
                 api().sendQuery(handle_.get(), cat(kReset, set_up_).c_str()) != 0;
    return resetting_;
  }

 private:
  void connect() {
    handle_ = {open(server_), api().finish};
    if (api().status(handle_.get()) != CONNECTION_OK) fail(api().errorMessage(handle_.get()));
    api().setNoticeReceiver(handle_.get(), receive_notice, this);
    {
      const std::lock_guard lock(canceller_mutex_);
      canceller_ = {api().getCancel(handle_.get()), api().freeCancel};
    }
    set_up_ = server_.set_up;
    if (!setting("DateStyle").starts_with("ISO")) set_up_.insert(0, "set datestyle to ISO; ");
    if (setting("standard_conforming_strings") == "off")
      set_up_.insert(0, "set standard_conforming_strings to on; ");
    if (!set_up_.empty()) execute({.sql = set_up_});
    try {
      execute({.sql = kWatchClient});
      set_up_.insert(0, kWatchClient);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it needs version 14, and not Windows.
    }
  }

  std::string_view setting(const char* name) const {
    const char* value = api().parameterStatus(handle_.get(), name);
    return value != nullptr ? value : "";
  }

  static void receive_notice(void* self, const PGresult* notice) {
    // Unlike the message, the function's name is the same in every language.
    const char* source = api().resultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
    const auto& on_cascade = static_cast<PostgresConnection*>(self)->server_.on_cascade;
    if (source != nullptr && std::string_view(source) == "reportDependentObjects" && on_cascade) on_cascade();
  }

  void send(std::string_view sql) {
    if (std::exchange(resetting_, false)) {
      try {
        last_result();
      } catch (const Error&) {
        connect();  // It was lost while idle, or belongs to a server that cannot reset it.
      }
    }
    if (api().sendQuery(handle_.get(), std::string(sql).c_str()) == 0)
      fail(api().errorMessage(handle_.get()));
  }

  Result last_result() {
    Result last(nullptr, api().clear);
    std::string error;
    while (Result next{api().getResult(handle_.get()), api().clear}) {
      const ExecStatusType status = api().resultStatus(next.get());
      if (status == PGRES_COPY_IN) api().putCopyEnd(handle_.get(), "a template has no data to send");
      if (status == PGRES_COPY_OUT) discard_copy_data();
      if (status == PGRES_FATAL_ERROR && error.empty()) error = api().resultErrorMessage(next.get());
      last = std::move(next);
    }
    if (!error.empty()) fail(error);
    return last;
  }

  void discard_copy_data() {
    for (char* data = nullptr; api().getCopyData(handle_.get(), &data, 0) > 0;) api().freemem(data);
  }

  void copy_rows(size_t width, TextRows& rows) {
    std::string buffer;
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t column = 0; column < width; ++column) {
        if (const std::optional<std::string_view> cell = rows.cell(row, column)) {
          append_copy_text(buffer, *cell);
        } else {
          buffer += "\\N";
        }
        buffer += column + 1 < width ? '\t' : '\n';
      }
      if (buffer.size() < kCopyBufferSize && row + 1 < rows.size()) continue;
      throw_if_interrupted();
      // On failure the result has the cause.
      if (api().putCopyData(handle_.get(), buffer.data(), static_cast<int>(buffer.size())) < 0) return;
      buffer.clear();
    }
  }

  const PostgresServer& server_;
  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_{nullptr, nullptr};
  std::mutex canceller_mutex_;
  std::unique_ptr<PGcancel, void (*)(PGcancel*)> canceller_{nullptr, nullptr};
  std::string set_up_;
  bool resetting_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_to_postgres(const PostgresServer& server) {
  return std::make_unique<PostgresConnection>(server);
}

}  // namespace plait
