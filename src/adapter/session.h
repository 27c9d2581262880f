#pragma once

#include <functional>
#include <memory>

#include "adapter/adapter.h"
#include "base/text.h"

namespace plait {

class Connection;
struct Query;
struct ResultSet;

// dbt's AdapterResponse.
struct Response {
  std::string message;  // "OK", "SELECT 5"
  std::optional<std::string> code;
  std::optional<int64_t> rows_affected;

  Value to_dict() const;   // As in run_results.json: _message, code, rows_affected.
  Value to_value() const;  // As templates see it: it prints as the message.
  // From what to_value() made. Any other value becomes the message.
  static Response from_value(const Value& value);
};

struct ExecuteOptions {
  bool auto_begin = false;  // Opens a transaction unless one is open.
  bool fetch = false;
  std::optional<size_t> limit;  // Of the rows fetched.
};

struct Executed {
  Response response;
  Value table;  // Holds a Table; an empty one without `fetch`.
};

struct SchemaName {
  std::optional<std::string> database;
  std::string schema;
};

// Runs the macro that a bare `name` means for the root project (the user's, else the built-in one),
// with an `adapter` on the same session.
using MacroRunner = std::function<Value(std::string_view name, const Args& args)>;

// One node's use of the warehouse, on one thread. It takes a connection from the adapter's pool at
// its first statement. Its end rolls back what is not committed, frees its locks and returns the connection.
// A failed statement throws an Error of kind kDatabase, or kInterrupted after Ctrl-C.
class Session {
 public:
  Session(Adapter& adapter, std::string name);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Adapter& adapter() const;
  const std::string& name() const { return name_; }

  // Needed by everything that dbt does through a macro: the calls marked "macro" below, and the
  // adapter object. Returns the runner that was set before.
  MacroRunner set_macro_runner(MacroRunner runner);
  // `text` goes between /* and */, before each statement or after it.
  void set_query_comment(std::string text, bool append = false);
  // `prepare` is called once, when the session first needs a connection. It may throw.
  void before_first_statement(std::function<void()> prepare);

  Executed execute(std::string_view sql, const ExecuteOptions& options = {});

  // BEGIN is sent with the first statement after it, so an empty transaction costs nothing.
  void begin();
  void commit();    // Does nothing outside a transaction.
  void rollback();  // Likewise.
  bool in_transaction() const { return transaction_ != Transaction::kNone; }

  // Macro: creates those that are missing, after one list_schemas per database.
  void create_schemas(const std::vector<SchemaName>& schemas);
  // Macro: lists each schema not yet cached. Optional: a schema is otherwise listed when first asked about.
  void fill_cache(const std::vector<SchemaName>& schemas);
  // Macro: a Relation with its type, or None.
  Value get_relation(const std::optional<std::string>& database, std::string_view schema,
                     std::string_view identifier);

  // Keeps other runs from building `relation` until this session ends; waits for one that is, naming it
  // through the listener. Does nothing on an engine that only one process can write.
  void lock_relation(const Value& relation);

  // For this layer's own use.
  Warehouse& warehouse() const { return warehouse_; }
  Value run_macro(std::string_view name, std::initializer_list<std::pair<std::string_view, Value>> arguments);
  Value run_macro(std::string_view name, const Args& args);
  ResultSet query(Query query, bool auto_begin = false);
  // For work that is more than a statement, such as a bulk load. `work` returns the outcome to log.
  void with_connection(std::string_view logged_sql, const std::function<std::string(Connection&)>& work);
  void on_end(std::string sql) { closing_statements_.push_back(std::move(sql)); }

 private:
  enum class Transaction : uint8_t { kNone, kPromised, kOpen };

  void end_transaction(std::string_view sql);
  void report(std::string_view sql, const std::function<std::string(Connection&)>& work);

  Warehouse& warehouse_;
  std::string name_;
  MacroRunner macro_runner_;
  std::string comment_;
  bool append_comment_ = false;
  Connection* connection_ = nullptr;
  Transaction transaction_ = Transaction::kNone;
  Strings closing_statements_;
};

}  // namespace plait
