#pragma once

#include <memory>

#include "sql/emit/translate.h"
#include "value/value.h"

namespace plait::local {

using Columns = std::vector<sql::TranslatedColumn>;

// A decimal of any size on the warehouse, which has one here.
bool is_loose(const sql::TranslatedColumn& column);

// A table that a view was translated against, and a hash of the columns that it had then.
struct Reading {
  Strings name;
  size_t columns = 0;
  std::string hash;
};

// A local table or view, as its warehouse would know it. DuckDB keeps this as the table's comment, so the two
// change in one transaction.
struct Table {
  Strings name;  // Database, schema and table. The database is empty where the warehouse has none.
  bool is_view = false;
  bool is_temporary = false;
  Columns columns;
  std::vector<Reading> reads;
  // Where this is an empty view that stands for a function, the text after its name in CREATE FUNCTION.
  std::string function;
  sql::TableSchema schema;  // For the translator; seal() fills it in.
};
using TableRef = std::shared_ptr<const Table>;

TableRef seal(Table table);

std::string write_table(const Table& table, const sql::Dialect& dialect);
// Without a name, if the text is not what write_table gave for this dialect.
Table read_table(std::string_view text, const sql::Dialect& dialect);

Reading reading_of(const Table& table, const sql::Dialect& dialect, size_t columns = SIZE_MAX);

std::string shown_name(const Strings& name);

}  // namespace plait::local
