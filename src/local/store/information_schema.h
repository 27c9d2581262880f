#pragma once

#include "local/store/table.h"

// The warehouse's views `schemata`, `tables` and `columns`, made from the comments on the local tables.
namespace plait::local {

// The comments, as one column.
std::string described_tables_sql();

// Creates the views that are missing: for a database or, as BigQuery has them, for one of its schemas.
std::string information_schema_sql(const std::string& database, const std::string& schema);

// One of those views, or null.
TableRef information_view(const std::string& database, const std::string& schema, std::string_view view,
                          const sql::Dialect& dialect);

}  // namespace plait::local
