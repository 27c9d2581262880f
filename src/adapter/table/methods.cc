#include <algorithm>
#include <numeric>

#include "adapter/table/views.h"
#include "base/diagnostic.h"
#include "base/files.h"
#include "value/json.h"
#include "value/operations.h"

namespace plait {
namespace {

using Indexes = std::vector<size_t>;

// Some rows and columns of another table, under names of its own.
class Selection final : public TableData {
 public:
  Selection(TableRef whole, Indexes rows, Indexes columns)
      : whole_(std::move(whole)), rows_(std::move(rows)), columns_(std::move(columns)) {
    for (const size_t column : columns_) {
      names.push_back(whole_->names[column]);
      types.push_back(whole_->types[column]);
    }
  }
  size_t row_count() const override { return rows_.size(); }
  Value cell(size_t row, size_t column) const override { return whole_->cell(rows_[row], columns_[column]); }

 private:
  TableRef whole_;
  Indexes rows_;
  Indexes columns_;
};

Indexes first(size_t count) {
  Indexes indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

Value with_rows(const Table& table, Indexes rows) {
  return make_object<Table>(
      std::make_shared<Selection>(table.data(), std::move(rows), first(table.column_names().size())));
}

Value with_columns(const Table& table, Indexes columns) {
  return make_object<Table>(
      std::make_shared<Selection>(table.data(), first(table.row_count()), std::move(columns)));
}

Indexes named_columns(const Table& table, const Value& key) {
  Indexes columns;
  for (const Value& name : key.is_string() || key.is_int() ? List{key} : iterate(key)) {
    columns.push_back(column_index(*table.data(), name));
  }
  return columns;
}

// `key` is a column, several, a function of the row, or None for the whole row.
Value row_key(const Table& table, size_t row, const Value& key) {
  if (is_callable(key)) return call(key, {make_row(table.data(), row)});
  if (key.is_none()) return Value::tuple(row_cells(*table.data(), row));
  if (!key.is_sequence()) return table.cell(row, column_index(*table.data(), key));
  List cells;
  for (const size_t column : named_columns(table, key)) cells.push_back(table.cell(row, column));
  return Value::tuple(std::move(cells));
}

// Keys in the order of their first rows.
std::pair<List, std::vector<Indexes>> group_rows(const Table& table, const Value& key) {
  Dict positions;
  std::vector<Indexes> groups;
  for (size_t row = 0; row < table.row_count(); ++row) {
    const Value value = row_key(table, row, key);
    if (const Value* position = positions.lookup(value)) {
      groups[position->as_int()].push_back(row);
    } else {
      positions.put(value, groups.size());
      groups.push_back({row});
    }
  }
  return {iterate(std::move(positions)), std::move(groups)};
}

Value rename(Table& self, const Args& args) {
  args.allow("rename", {"column_names"});
  const Value names = args.optional(0, "column_names");
  auto renamed =
      std::make_shared<Selection>(self.data(), first(self.row_count()), first(self.column_names().size()));
  if (names.is_dict()) {
    for (std::string& name : renamed->names) name = names[name].string_or(name);
  } else if (!names.is_missing()) {
    const List given = iterate(names);
    if (given.size() != renamed->names.size()) throw Error("rename() needs one name for each column.");
    std::ranges::transform(given, renamed->names.begin(), &Value::str);
  }
  return make_object<Table>(std::move(renamed));
}

Value exclude(Table& self, const Args& args) {
  Indexes kept = first(self.column_names().size());
  const Strings names = args.required(0, "key").strings();
  std::erase_if(kept, [&](size_t column) { return includes(names, self.column_names()[column]); });
  return with_columns(self, std::move(kept));
}

Indexes passing_rows(const Table& table, const Args& args) {
  Indexes rows = first(table.row_count());
  std::erase_if(rows, [&](size_t row) {
    return !call(args.required(0, "test"), {make_row(table.data(), row)}).truthy();
  });
  return rows;
}

// None sorts last.
bool sorts_before(const Value& a, const Value& b) {
  if (a.is_tuple() && b.is_tuple())
    return std::ranges::lexicographical_compare(a.items(), b.items(), sorts_before);
  return !a.is_none() && (b.is_none() || compare(a, b) == Order::kLess);
}

Value order_by(Table& self, const Args& args) {
  Indexes rows = first(self.row_count());
  List keys;
  for (const size_t row : rows) keys.push_back(row_key(self, row, args.required(0, "key")));
  const bool reverse = args.optional(1, "reverse").truthy();
  std::ranges::stable_sort(
      rows, [&](size_t a, size_t b) { return sorts_before(keys[reverse ? b : a], keys[reverse ? a : b]); });
  return with_rows(self, std::move(rows));
}

Value limit(Table& self, const Args& args) {
  const Indexes all = first(self.row_count());
  const Value bound = args.optional(0, "start_or_stop");
  const Value stop = args.optional(1, "stop");
  const Value step = args.optional(2, "step");
  const bool ranged = stop.truthy() || step.truthy();
  const Value kept =
      slice(Value::list(List(all.begin(), all.end())), ranged ? bound : Value(), ranged ? stop : bound, step);
  Indexes rows;
  for (const Value& row : kept.items()) rows.push_back(static_cast<size_t>(row.as_int()));
  return with_rows(self, std::move(rows));
}

Value distinct(Table& self, const Args& args) {
  Indexes rows;
  for (const Indexes& group : group_rows(self, args.optional(0, "key")).second) rows.push_back(group.front());
  return with_rows(self, std::move(rows));
}

Value group_by(Table& self, const Args& args) {
  auto [keys, groups] = group_rows(self, args.required(0, "key"));
  List tables;
  for (Indexes& rows : groups) tables.push_back(with_rows(self, std::move(rows)));
  return make_table_set(std::move(tables), std::move(keys));
}

std::string csv_line(const List& cells, std::string_view delimiter) {
  Strings fields;
  for (const Value& cell : cells) {
    const std::string text = cell_for_csv(cell).string_or();
    const bool plain = text.find_first_of(cat("\"\r\n", delimiter)) == std::string::npos &&
                       (cells.size() > 1 || !text.empty());
    fields.push_back(plain ? text : cat('"', replace_all(text, "\"", "\"\""), '"'));
  }
  return join(fields, delimiter) + '\n';
}

std::string csv_text(const Table& table, const Args& args) {
  const Value* given = args.keyword("delimiter");
  const std::string delimiter = given != nullptr ? given->str() : ",";
  std::string text = csv_line(List(table.column_names().begin(), table.column_names().end()), delimiter);
  for (size_t row = 0; row < table.row_count(); ++row)
    text += csv_line(row_cells(*table.data(), row), delimiter);
  return text;
}

std::string json_text(const Table& table, const Args& args) {
  List rows;
  for (size_t row = 0; row < table.row_count(); ++row) {
    Dict record;
    for (size_t column = 0; column < table.column_names().size(); ++column) {
      record.set(table.column_names()[column], cell_for_json(table.cell(row, column)));
    }
    rows.emplace_back(std::move(record));
  }
  const Value* indent = args.keyword("indent");
  const JsonStyle style{
      .indent = indent != nullptr && indent->is_int() ? static_cast<int>(indent->as_int()) : -1,
      .ascii_only = false};
  if (const Value* newline = args.keyword("newline"); newline == nullptr || !newline->truthy()) {
    return to_json(Value::list(std::move(rows)), style);
  }
  std::string lines;
  for (const Value& row : rows) append(lines, to_json(row, style), '\n');
  return lines;
}

Value print(std::string_view text) {
  print_table_text(text);
  return {};
}

Value save(const Args& args, std::string_view text) {
  write_file(args.required(0, "path").str(), text);
  return {};
}

Value print_table(Table& self, const Args& args) {
  TableLayout layout;
  const auto read = [&](size_t index, std::string_view name, std::optional<size_t>& setting) {
    const Value* given = args.find(index, name);
    if (given != nullptr)
      setting = given->is_missing() ? std::nullopt : std::optional<size_t>(given->as_int());
  };
  read(0, "max_rows", layout.max_rows);
  read(1, "max_columns", layout.max_columns);
  read(3, "max_column_width", layout.max_column_width);
  read(5, "max_precision", layout.max_precision);
  return print(format_table(*self.data(), layout));
}

}  // namespace

std::span<const Method<Table>> Table::methods() {
  static constexpr Method<Table> kMethods[] = {
      {"rename", rename},
      {"select",
       [](Table& self, const Args& args) {
         return with_columns(self, named_columns(self, args.required(0, "key")));
       }},
      {"exclude", exclude},
      {"where", [](Table& self, const Args& args) { return with_rows(self, passing_rows(self, args)); }},
      {"find",
       [](Table& self, const Args& args) {
         const Indexes rows = passing_rows(self, args);
         return rows.empty() ? Value() : make_row(self.data_, rows.front());
       }},
      {"order_by", order_by},
      {"limit", limit},
      {"distinct", distinct},
      {"group_by", group_by},
      {"print_table", print_table},
      {"print_structure", [](Table& self, const Args&) { return print(self.str()); }},
      {"print_csv", [](Table& self, const Args& args) { return print(csv_text(self, args)); }},
      {"print_json", [](Table& self, const Args& args) { return print(json_text(self, args)); }},
      {"to_csv", [](Table& self, const Args& args) { return save(args, csv_text(self, args)); }},
      {"to_json", [](Table& self, const Args& args) { return save(args, json_text(self, args)); }},
  };
  return kMethods;
}

std::string Table::str() const {
  std::vector<List> rows;
  for (size_t column = 0; column < data_->names.size(); ++column) {
    rows.push_back({data_->names[column], cell_type_name(data_->types[column])});
  }
  const Value structure =
      make_typed_table({"column", "data_type"}, {CellType::kText, CellType::kText}, std::move(rows));
  return format_table(*as_table(structure).data(),
                      {.max_rows = std::nullopt, .max_column_width = std::nullopt});
}

std::optional<Value> Table::attribute(std::string_view name) {
  if (name == "columns") return make_columns(data_);
  if (name == "rows") return make_rows(data_);
  if (name == "column_names") return Value::tuple(List(data_->names.begin(), data_->names.end()));
  if (name == "column_types") {
    List types;
    for (const CellType type : data_->types) types.push_back(make_cell_type(type));
    return Value::tuple(std::move(types));
  }
  if (name == "row_names") return Value();
  if (name == "original_abspath" && !data_->original_path.empty()) return data_->original_path;
  return std::nullopt;
}

std::optional<Value> Table::item(const Value& key) { return make_rows(data_).as_object().item(key); }

std::optional<List> Table::iterate() { return make_rows(data_).as_object().iterate(); }

}  // namespace plait
