#pragma once

#include "analysis/project_analysis.h"

// Inferred columns, as the adapter would have described them to a template.
namespace plait {

struct EngineHabits {
  // Column.dtype is "DECIMAL(10,2)", not "numeric" with its sizes beside it.
  bool columns_name_whole_types = false;
  bool driver_names_whole_types = false;  // And so a contract must have the very type.
};

EngineHabits habits_of(const sql::Dialect& dialect);

// A list of `api.Column`. `guessed` is set when a template reads a type that is not known.
Value make_column_objects(const Adapter& adapter, const sql::Dialect& dialect, const sql::TableSchema& schema,
                          const std::shared_ptr<bool>& guessed);

}  // namespace plait
