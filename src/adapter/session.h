#pragma once

#include <functional>
#include <memory>

#include "adapter/adapter.h"
#include "base/text.h"

namespace plait {

class Connection;
class Interceptor;
class Redirect;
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
  // It must outlive the session's use.
  void set_interceptor(Interceptor* interceptor) { interceptor_ = interceptor; }
  Interceptor* interceptor() const { return interceptor_; }
  // Likewise. It applies to all but send().
  void set_redirect(Redirect* redirect) { redirect_ = redirect; }
  Redirect* redirect() const { return redirect_; }
  Value redirected(const Value& relation) const;

  Executed execute(std::string_view sql, const ExecuteOptions& options = {});

  // BEGIN is sent with the first statement after it, so an empty transaction costs nothing.
  void begin();
  void commit();    // Does nothing outside a transaction.
  void rollback();  // Likewise.
  bool in_transaction() const { return transaction_promised_ || transaction_is_open(); }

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
  ResultSet query(const Query& query, bool auto_begin = false);  // Without the comment.
  std::string with_comment(std::string_view sql);
  // Every statement goes through here. A failure rolls back, as in dbt.
  ResultSet send(std::string_view logged_sql, bool auto_begin,
                 const std::function<ResultSet(Connection&)>& work);
  // Runs `work`, whose statements may fail without ending the transaction. Returns the failure.
  std::optional<Error> attempt(const std::function<void()>& work);
  void hold_lock(const std::string& name);  // Within this process, until the session ends.
  // Changes to the relation cache, taken back if the transaction is.
  void cache_added(const Value& relation);
  void cache_dropped(const Value& relation);
  Value cached_relations(const std::optional<std::string>& database, std::string_view schema);  // A list.

 private:
  void prepare();
  Executed execute_now(std::string_view sql, const ExecuteOptions& options);
  bool transaction_is_open() const;
  ResultSet send_now(std::string_view logged_sql, const std::function<ResultSet(Connection&)>& work);
  void send_now(std::string_view sql);
  void change_cache(const Value& relation, const Value& entry);

  Warehouse& warehouse_;
  std::string name_;
  MacroRunner macro_runner_;
  Interceptor* interceptor_ = nullptr;
  Redirect* redirect_ = nullptr;
  std::function<void()> preparation_;
  std::string comment_;
  bool append_comment_ = false;
  Connection* connection_ = nullptr;
  bool transaction_promised_ = false;
  bool attempting_ = false;
  std::vector<std::function<void()>> on_rollback_;
  Strings locks_;
};

}  // namespace plait
