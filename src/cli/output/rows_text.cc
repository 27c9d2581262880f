#include "cli/output/rows_text.h"

#include <cmath>

#include "adapter/table.h"
#include "base/secrets.h"
#include "value/json.h"
#include "value/operations.h"
#include "value/temporal.h"

namespace plait {
namespace {

constexpr size_t kWidestColumn = 60;

// Cells as the engine gave them, so that a number is never rounded or grouped.
class ShownRows final : public TableData {
 public:
  explicit ShownRows(const Rows& rows) : rows_(rows) {
    names = rows.columns;
    types.resize(names.size(), CellType::kText);
  }

  size_t row_count() const override { return rows_.values.size(); }
  Value cell(size_t row, size_t column) const override {
    const Value& value = rows_.values[row][column];
    return value.is_none() ? value : Value(mask_secrets(value.str()));
  }

 private:
  const Rows& rows_;
};

std::string cell_to_json(const Value& cell) {
  if (is_number(cell) && !cell.is_bool())
    return std::isfinite(to_float(cell)) ? cell.str() : to_json(cell.str());
  if (instant_of(cell)) return to_json(replace_all(cell.str(), " ", "T"));
  return to_json(cell.is_none() || cell.is_bool() ? cell : Value(mask_secrets(cell.str())));
}

}  // namespace

std::string format_rows(const Rows& rows) {
  const TableLayout layout{
      .max_rows = std::nullopt, .max_columns = std::nullopt, .max_column_width = kWidestColumn};
  return std::string(trim(format_table(ShownRows(rows), layout)));
}

std::string rows_to_json(const Rows& rows) {
  Strings lines;
  for (const List& row : rows.values) {
    Strings fields;
    for (size_t i = 0; i < row.size(); ++i)
      fields.push_back(cat(to_json(rows.columns[i]), ": ", cell_to_json(row[i])));
    lines.push_back(cat("\n  {", join(fields, ", "), "}"));
  }
  return cat("[", join(lines, ","), lines.empty() ? "]" : "\n]");
}

}  // namespace plait
