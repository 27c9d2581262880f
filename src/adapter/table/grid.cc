// A table as the grid that agate prints.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "adapter/number_text.h"
#include "adapter/table.h"
#include "base/secrets.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait {
namespace {

constexpr std::string_view kMore = "...";

std::function<void(std::string_view)>& printer() {
  static std::function<void(std::string_view)> instance;
  return instance;
}

std::string shortened(std::string text, std::optional<size_t> width) {
  if (!width || count_code_points(text) <= *width) return text;
  return slice(text, {}, static_cast<int64_t>(*width) - static_cast<int64_t>(kMore.size()), {})
      .str()
      .append(kMore);
}

// With `places` decimals, and commas between thousands.
std::string grouped(const Value& number, size_t places) {
  if (!std::isfinite(to_float(number))) return number.str();
  const std::string exact = number.str();
  const std::optional<NumberText> parsed = parse_number(exact);
  const bool rounds = parsed && parsed->scale() > static_cast<int64_t>(places);
  const std::string rounded = rounds ? round_number(number, places).str() : exact;
  std::string text = parse_number(rounded).value_or(NumberText()).fixed(places);
  const size_t first_digit = text.starts_with('-') ? 1 : 0;
  for (size_t at = std::min(text.find('.'), text.size()); at > first_digit + 3; at -= 3)
    text.insert(at - 3, ",");
  return text;
}

Strings column_texts(const TableData& table, size_t column, size_t rows, const TableLayout& layout) {
  const bool numeric = table.types[column] == CellType::kNumber;
  size_t places = 0;
  for (size_t row = 0; numeric && row < rows; ++row) {
    const std::string text = table.cell(row, column).str();
    places = std::max(places, static_cast<size_t>(parse_number(text).value_or(NumberText()).scale()));
  }
  const size_t shown = std::min(places, layout.max_precision.value_or(places));
  Strings texts = {shortened(table.names[column], layout.max_column_width)};
  for (size_t row = 0; row < rows; ++row) {
    const Value cell = table.cell(row, column);
    const std::string text =
        numeric && !cell.is_none() ? cat(grouped(cell, shown), shown < places ? "…" : "") : cell.string_or();
    texts.push_back(shortened(text, layout.max_column_width));
  }
  return texts;
}

}  // namespace

std::string format_table(const TableData& table, const TableLayout& layout) {
  const size_t rows = std::min(table.row_count(), layout.max_rows.value_or(table.row_count()));
  const size_t columns = std::min(table.names.size(), layout.max_columns.value_or(table.names.size()));
  Strings lines(rows + (rows < table.row_count() ? 3 : 2), "|");
  for (size_t column = 0; column < std::min(columns + 1, table.names.size()); ++column) {
    Strings texts =
        column < columns ? column_texts(table, column, rows, layout) : Strings(rows + 1, std::string(kMore));
    size_t width = 0;
    for (const std::string& text : texts) width = std::max(width, count_code_points(text));
    texts.insert(texts.begin() + 1, std::string(width, '-'));
    texts.emplace_back(kMore);
    for (size_t line = 0; line < lines.size(); ++line) {
      const std::string padding(width - std::min(width, count_code_points(texts[line])), ' ');
      append(lines[line], ' ',
             table.types[column] == CellType::kText ? texts[line] + padding : padding + texts[line], " |");
    }
  }
  return join(lines, "\n") + '\n';
}

void set_table_printer(std::function<void(std::string_view)> new_printer) {
  printer() = std::move(new_printer);
}

void print_table_text(std::string_view text) {
  if (printer()) {
    printer()(text);
    return;
  }
  std::fputs(mask_secrets(std::string(text)).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace plait
