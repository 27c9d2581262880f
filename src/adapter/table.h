#pragma once

#include <memory>

#include "base/text.h"
#include "value/object.h"

namespace plait {

// agate's column types.
enum class CellType : uint8_t { kText, kInteger, kNumber, kBoolean, kDate, kDateTime, kTimeDelta };

// The cells behind a table, its rows and its columns.
class TableData {
 public:
  virtual ~TableData() = default;

  virtual size_t row_count() const = 0;
  virtual Value cell(size_t row, size_t column) const = 0;

  Strings names;
  std::vector<CellType> types;
  std::string original_path;  // Of a seed.
};
using TableRef = std::shared_ptr<const TableData>;

// A query's result or a seed, as templates see it: agate's Table. It never changes.
class Table final : public WithMethods<Table> {
 public:
  explicit Table(TableRef data) : data_(std::move(data)) {}

  const TableRef& data() const { return data_; }
  const Strings& column_names() const { return data_->names; }
  size_t row_count() const { return data_->row_count(); }
  Value cell(size_t row, size_t column) const { return data_->cell(row, column); }

  static std::span<const Method<Table>> methods();
  std::string_view type_name() const override { return "Table"; }
  std::string str() const override;
  std::optional<Value> attribute(std::string_view name) override;
  std::optional<Value> item(const Value& key) override;
  std::optional<size_t> length() const override { return row_count(); }
  std::optional<List> iterate() override;

 private:
  TableRef data_;
};

// Types each column and converts its cells as dbt does a driver's rows.
Value make_table(Strings names, std::vector<List> rows);
Value make_typed_table(Strings names, std::vector<CellType> types, std::vector<List> rows);
Value empty_table();
const Table& as_table(const Value& table);  // Throws for any other value.

// The rows as lists: `data` of load_result(). Cells are made when they are read.
Value table_matrix(const Value& table);

struct TableLayout {
  std::optional<size_t> max_rows = 20;
  std::optional<size_t> max_columns = 6;
  std::optional<size_t> max_column_width = 20;
  std::optional<size_t> max_precision = 3;
};
// The grid of print_table() and `show`; every line ends in a newline.
std::string format_table(const TableData& table, const TableLayout& layout = {});

// Where templates' print_table() and the like write; standard output until this is called.
void set_table_printer(std::function<void(std::string_view)> printer);
void print_table_text(std::string_view text);

}  // namespace plait
