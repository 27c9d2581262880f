#pragma once

#include <mutex>

#include "adapter/session.h"
#include "sql/dialect/dialect.h"

namespace plait {

// Answers a query that reads no table, in any dialect, without the warehouse: it is translated, and run on an
// empty DuckDB that can reach no file. For any thread.
class EmbeddedEngine {
 public:
  explicit EmbeddedEngine(const sql::Dialect& dialect) : dialect_(dialect) {}

  // Throws an Error where the query reads a table, or cannot be given the same meaning.
  Executed query(std::string_view sql);

 private:
  const sql::Dialect& dialect_;
  std::mutex mutex_;
  std::unique_ptr<Adapter> adapter_;
  std::unique_ptr<Session> session_;
  StringMap<Executed> answered_;
};

}  // namespace plait
