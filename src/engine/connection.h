#pragma once

#include <optional>

#include "base/text.h"
#include "value/value.h"

namespace plait {

// As much of a column's type as tells which values it would change.
enum class TypeFamily : uint8_t { kOther, kText, kInteger, kDecimal, kFloat, kDate, kTimestamp, kInstant };

struct ResultColumn {
  std::string name;
  uint32_t type_code = 0;  // The engine's own.
  TypeFamily family = TypeFamily::kOther;
  std::optional<int> scale;  // The digits kept after the point, where they are limited.
};

// Cells are what the engine's Python driver would give; what Value lacks, such as bytes, is text.
struct ResultSet {
  std::vector<ResultColumn> columns;
  std::vector<List> rows;
  std::string status;  // "OK", "INSERT 0 5"
  std::optional<std::string> code;
  std::optional<int64_t> rows_affected;
};

struct Query {
  std::string_view sql;  // Of several statements, the last gives the result.
  bool fetch = false;
  std::optional<size_t> limit;
};

// Rows to load, as text for the engine to convert to each column's type.
class TextRows {
 public:
  virtual ~TextRows() = default;

  virtual size_t size() const = 0;
  // nullopt for NULL. The text lasts until the next call.
  virtual std::optional<std::string_view> cell(size_t row, size_t column) = 0;
};

// Used by one thread at a time, but for cancel(). A failure throws an Error of kind kDatabase.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual ResultSet execute(const Query& query) = 0;
  // `table` and `columns` are SQL.
  virtual void load(std::string_view table, const Strings& columns, TextRows& rows) = 0;
  // `sql` with its placeholders, in the style of the engine's Python driver, replaced by literals.
  virtual std::string bind(std::string_view sql, const Value& bindings) const = 0;

  virtual bool in_transaction() const = 0;  // However it was begun.
  virtual void cancel() = 0;

  // Forgets settings, temporary tables and locks, to serve another user. False if it cannot.
  virtual bool reset() = 0;
};

}  // namespace plait
