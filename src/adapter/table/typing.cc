// How dbt turns a driver's rows into a table.
#include <algorithm>

#include "adapter/table/views.h"
#include "base/diagnostic.h"
#include "value/json.h"
#include "value/number.h"
#include "value/temporal.h"

namespace plait {
namespace {

class ValueRows final : public TableData {
 public:
  explicit ValueRows(std::vector<List> rows) : rows_(std::move(rows)) {}
  size_t row_count() const override { return rows_.size(); }
  Value cell(size_t row, size_t column) const override { return rows_[row][column]; }

 private:
  std::vector<List> rows_;
};

CellType type_of(const Value& cell) {
  if (cell.is_bool()) return CellType::kBoolean;
  if (cell.is_int()) return CellType::kInteger;
  if (cell.is_float()) return CellType::kNumber;
  if (!cell.is_object()) return CellType::kText;
  const std::string_view name = cell.type_name();
  if (name == "int") return CellType::kInteger;
  if (name == "Decimal") return CellType::kNumber;
  if (name == "date") return CellType::kDate;
  return name == "datetime" ? CellType::kDateTime : CellType::kText;
}

CellType common_type(CellType a, CellType b) {
  const auto [low, high] = std::minmax(a, b);
  const bool widens = (low == CellType::kInteger && high == CellType::kNumber) ||
                      (low == CellType::kDate && high == CellType::kDateTime);
  return low == high || widens ? high : CellType::kText;
}

Value plain_data(const Value& value) {
  if (value.is_dict()) {
    Dict entries;
    for (const auto& [key, item] : value.entries()) entries.put(key, plain_data(item));
    return entries;
  }
  if (!value.is_sequence()) return cell_for_json(value);
  List items;
  for (const Value& item : value.items()) items.push_back(plain_data(item));
  return Value::list(std::move(items));
}

void convert(Value& cell, CellType type) {
  if (cell.is_none()) return;
  if (cell.is_sequence() || cell.is_dict()) cell = to_json(plain_data(cell));
  if (type == CellType::kText && !cell.is_string()) cell = cell.str();
  if (type == CellType::kNumber && !is_decimal(cell)) cell = make_decimal(cell.repr());
  if (type == CellType::kDateTime && type_of(cell) == CellType::kDate) {
    cell = make_naive_datetime(instant_of(cell).value_or(0));
  }
}

}  // namespace

Value make_table(Strings names, std::vector<List> rows) {
  std::vector<CellType> types;
  StringMap<int> uses;
  for (size_t column = 0; column < names.size(); ++column) {
    if (const int use = ++uses[names[column]]; use > 1) append(names[column], '_', use);
    std::optional<CellType> type;
    for (const List& row : rows) {
      if (row[column].is_none()) continue;
      const CellType own = type_of(row[column]);
      type = common_type(type.value_or(own), own);
    }
    types.push_back(type.value_or(CellType::kInteger));
    for (List& row : rows) convert(row[column], types.back());
  }
  return make_typed_table(std::move(names), std::move(types), std::move(rows));
}

Value make_typed_table(Strings names, std::vector<CellType> types, std::vector<List> rows) {
  auto data = std::make_shared<ValueRows>(std::move(rows));
  data->names = std::move(names);
  data->types = std::move(types);
  return make_object<Table>(std::move(data));
}

Value empty_table() {
  static const Value table = make_typed_table({}, {}, {}).make_immortal();
  return table;
}

const Table& as_table(const Value& table) {
  if (const Table* found = table.object_if<Table>()) return *found;
  throw Error(cat("Expected a table, got ", table.type_name(), "."));
}

Value table_matrix(const Value& table) {
  constexpr size_t kLongestEager = 1000;
  const TableRef& data = as_table(table).data();
  const Value matrix = make_lazy_matrix(data);
  return data->row_count() > kLongestEager ? matrix : matrix.as_object().to_data().value_or(matrix);
}

}  // namespace plait
