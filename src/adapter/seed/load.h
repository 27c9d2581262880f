#pragma once

#include "adapter/session.h"
#include "adapter/table.h"

// A table's way into the warehouse, with no value changed.
namespace plait {

// What differs between warehouses.
struct LoadRules {
  std::string_view longest_number_type;  // For more than 38 digits.
  // In a text column, only an empty cell and "null", "Null" and "NULL" are NULL, not a cell of spaces.
  bool exact_nulls = false;
  bool quotes_columns = true;            // Unless the seed's config says.
  std::span<const NamePair> type_names;  // Its own names for the standard types.
};

// The narrowest of dbt's types, or a wider one, that keeps every value of the column.
std::string storage_type(const TableData& table, size_t column, const LoadRules& rules);

// Appends the rows in bulk, in the session's transaction. Returns the statement, for the run SQL.
// A value that its column's type would change is refused with its cell.
std::string load_rows(Session& session, const Value& relation, const TableData& table);

}  // namespace plait
