#pragma once

#include "adapter/table.h"

// The sequences that look into a table. Each is read by position, and by name where it has names.
namespace plait {

Value make_row(TableRef table, size_t row);
Value make_rows(TableRef table);
Value make_columns(TableRef table);
Value make_lazy_matrix(TableRef table);
Value make_table_set(List tables, List keys);  // What group_by() gives.

Value make_cell_type(CellType type);
std::string_view cell_type_name(CellType type);

List row_cells(const TableData& table, size_t row);
size_t column_index(const TableData& table, const Value& name_or_index);  // Throws for an unknown one.

Value cell_for_json(const Value& cell);
Value cell_for_csv(const Value& cell);

}  // namespace plait
