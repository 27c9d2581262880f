#pragma once

#include <functional>

#include "engine/connection.h"
#include "local/store/table.h"

namespace plait::local {

// The `code` of a response when no statement of the script was run.
inline constexpr std::string_view kNotRun = "NOT RUN";

// Hears of each statement that is left out.
using LeftOut = std::function<void(std::string_view statement)>;

// A connection to the local database that takes the target's SQL.
class LocalConnection : public Connection {
 public:
  explicit LocalConnection(std::unique_ptr<Connection> engine) : engine_(std::move(engine)) {}

  virtual TableRef find(const Strings& name) = 0;  // Null where there is none.
  virtual Columns describe(std::string_view query) = 0;
  // Puts the result of a query in DuckDB's own SQL under the table's name.
  virtual void replace(Table table, std::string_view query) = 0;

  ResultSet native(std::string_view sql, bool fetch = false) { return engine_->execute({sql, fetch}); }

  bool in_transaction() const final { return engine_->in_transaction(); }
  void cancel() final { engine_->cancel(); }
  bool reset() final { return false; }

 protected:
  Connection& engine() const { return *engine_; }

 private:
  std::unique_ptr<Connection> engine_;
};

}  // namespace plait::local
