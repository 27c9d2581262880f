#pragma once

#include "adapter/adapter.h"
#include "local/store/table.h"

// A type of the warehouse's dialect, as DuckDB holds it and as the warehouse would describe it.
namespace plait::local {

const sql::Dialect& duckdb_dialect();

// Throws where DuckDB has no type for it.
std::string storage_of(const sql::TranslatedColumn& column, const sql::Dialect& dialect);
// The dialect's own type for the values of a DuckDB type. It may be unknown.
sql::Type type_holding(std::string_view duckdb_type, const sql::Dialect& dialect);

// data_type, character_maximum_length, numeric_precision and numeric_scale of information_schema.columns.
Dict information_of(sql::Type type, const sql::Dialect& dialect);

std::string whole_type_name(sql::Type type, const sql::Dialect& dialect);  // With the sizes that it implies.
// Lists of `api.Column`: as get_columns_in_relation() gives them, and as a driver describes a result.
Value relation_columns(const Adapter& adapter, const Columns& columns);
Value result_columns(const Adapter& adapter, const Columns& columns);
// As relation_columns, but each data_type is one that a value can be cast to.
Value castable_columns(const Adapter& adapter, const Columns& columns);

}  // namespace plait::local
