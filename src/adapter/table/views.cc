#include "adapter/table/views.h"

#include <algorithm>

#include "adapter/record.h"
#include "base/diagnostic.h"
#include "value/number.h"
#include "value/operations.h"

namespace plait {
namespace {

class MappedSequence : public WithMethods<MappedSequence> {
 public:
  static std::span<const Method<MappedSequence>> methods() {
    using Self = MappedSequence;
    static constexpr Method<Self> kMethods[] = {
        {"values", [](Self& self, const Args&) { return Value::tuple(self.values()); }},
        {"keys", [](Self& self, const Args&) { return self.keys(); }},
        {"items",
         [](Self& self, const Args&) {
           List pairs;
           for (const auto& [key, value] : self.dict()) pairs.push_back(Value::tuple({key, value}));
           return Value::tuple(std::move(pairs));
         }},
        {"dict", [](Self& self, const Args&) { return Value(self.dict()); }},
        {"get",
         [](Self& self, const Args& args) {
           const std::optional<size_t> index = self.position(args.required(0, "key"));
           const Value fallback = args.optional(1, "default");
           if (index) return self.at(*index);
           return fallback.truthy() ? fallback : Value();
         }},
        {"count",
         [](Self& self, const Args& args) {
           return Value(std::ranges::count(self.values(), args.required(0, "value")));
         }},
        {"index",
         [](Self& self, const Args& args) {
           const List values = self.values();
           const auto found = std::ranges::find(values, args.required(0, "value"));
           if (found == values.end())
             throw Error(cat(args.required(0, "value").repr(), " is not in the sequence"));
           return Value(found - values.begin());
         }},
    };
    return kMethods;
  }

  std::string repr() const override {
    constexpr size_t kShown = 5;
    Strings sample;
    for (size_t i = 0; i < std::min(size(), kShown); ++i) sample.push_back(at(i).repr());
    if (size() > kShown) sample.emplace_back("...");
    return cat("<agate.", type_name(), ": (", join(sample, ", "), ")>");
  }
  std::optional<size_t> length() const override { return size(); }
  std::optional<List> iterate() override { return values(); }
  bool contains(const Value& needle) override { return std::ranges::count(values(), needle) > 0; }
  std::optional<Value> item(const Value& key) override {
    if (!key.is_int()) {
      const std::optional<size_t> index = position(key);
      return index ? std::optional(at(*index)) : std::nullopt;
    }
    const auto count = static_cast<int64_t>(size());
    const int64_t index = key.as_int() < 0 ? key.as_int() + count : key.as_int();
    return index >= 0 && index < count ? std::optional(at(static_cast<size_t>(index))) : std::nullopt;
  }
  bool equals(const Value& other) const override {
    if (const auto* sequence = other.object_if<MappedSequence>()) return values() == sequence->values();
    return other.is_sequence() && values() == other.as_list();
  }

 protected:
  virtual size_t size() const = 0;
  virtual Value at(size_t index) const = 0;
  virtual Value keys() const { return {}; }
  virtual std::optional<size_t> position(const Value& key) const {
    const Value all = keys();
    const auto found = std::ranges::find(all.items(), key);
    return found == all.items().end() ? std::nullopt : std::optional<size_t>(found - all.items().begin());
  }

  List values() const {
    List all;
    all.reserve(size());
    for (size_t i = 0; i < size(); ++i) all.push_back(at(i));
    return all;
  }

 private:
  Dict dict() const {
    const Value names = keys();
    if (names.is_none()) throw Error(cat("This ", type_name(), " has no keys."));
    Dict entries;
    for (size_t i = 0; i < size(); ++i) entries.put(names.items()[i], at(i));
    return entries;
  }
};

// One value for each row.
class DownTable : public MappedSequence {
 public:
  explicit DownTable(TableRef table) : table_(std::move(table)) {}
  std::string_view type_name() const override { return "MappedSequence"; }

 protected:
  size_t size() const override { return table_->row_count(); }
  const TableRef& table() const { return table_; }

 private:
  TableRef table_;
};

// One value for each column.
class AcrossTable : public DownTable {
 public:
  using DownTable::DownTable;

 protected:
  size_t size() const override { return table()->names.size(); }
  Value keys() const override { return Value::tuple(List(table()->names.begin(), table()->names.end())); }
  std::optional<size_t> position(const Value& key) const override {
    const Strings& names = table()->names;
    const auto found = key.is_string() ? std::ranges::find(names, key.as_string()) : names.end();
    return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
  }
};

class Row final : public AcrossTable {
 public:
  Row(TableRef table, size_t row) : AcrossTable(std::move(table)), row_(row) {}
  std::string_view type_name() const override { return "Row"; }

 private:
  Value at(size_t index) const override { return table()->cell(row_, index); }

  size_t row_;
};

class TableColumn final : public WithMethods<TableColumn, DownTable> {
 public:
  TableColumn(TableRef table, size_t column)
      : WithMethods<TableColumn, DownTable>(std::move(table)), column_(column) {}

  static std::span<const Method<TableColumn>> methods() {
    using Self = TableColumn;
    static constexpr Method<Self> kMethods[] = {
        {"values_distinct",
         [](Self& self, const Args&) {
           Dict seen;
           for (const Value& value : self.values()) seen.put(value, {});
           return Value::tuple(plait::iterate(std::move(seen)));
         }},
        {"values_without_nulls", [](Self& self, const Args&) { return Value::tuple(self.without_nulls()); }},
        {"values_without_nulls_sorted", [](Self& self, const Args&) { return Value::list(self.sorted()); }},
        {"values_sorted",
         [](Self& self, const Args&) {
           List values = self.sorted();
           values.resize(self.size());
           return Value::list(std::move(values));
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "Column"; }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "name") return table()->names[column_];
    if (name == "index") return column_;
    if (name == "data_type") return make_cell_type(table()->types[column_]);
    return std::nullopt;
  }

 private:
  Value at(size_t index) const override { return table()->cell(index, column_); }
  List without_nulls() const {
    List all = values();
    std::erase(all, Value());
    return all;
  }
  List sorted() const {
    List all = without_nulls();
    std::ranges::stable_sort(
        all, [](const Value& a, const Value& b) { return plait::compare(a, b) == Order::kLess; });
    return all;
  }

  size_t column_;
};

class Rows final : public DownTable {
 public:
  using DownTable::DownTable;

 private:
  Value at(size_t index) const override { return make_row(table(), index); }
};

class Columns final : public AcrossTable {
 public:
  using AcrossTable::AcrossTable;

 private:
  Value at(size_t index) const override { return make_object<TableColumn>(table(), index); }
};

class Matrix final : public DownTable {
 public:
  using DownTable::DownTable;
  std::string repr() const override { return Value::list(values()).repr(); }
  std::optional<Value> to_data() const override { return Value::list(values()); }

 private:
  Value at(size_t index) const override { return Value::tuple(row_cells(*table(), index)); }
};

class TableSet final : public MappedSequence {
 public:
  TableSet(List tables, List keys) : tables_(std::move(tables)), keys_(Value::tuple(std::move(keys))) {}
  std::string_view type_name() const override { return "TableSet"; }

 private:
  size_t size() const override { return tables_.size(); }
  Value at(size_t index) const override { return tables_[index]; }
  Value keys() const override { return keys_; }

  List tables_;
  Value keys_;
};

}  // namespace

Value make_row(TableRef table, size_t row) { return make_object<Row>(std::move(table), row); }
Value make_rows(TableRef table) { return make_object<Rows>(std::move(table)); }
Value make_columns(TableRef table) { return make_object<Columns>(std::move(table)); }
Value make_lazy_matrix(TableRef table) { return make_object<Matrix>(std::move(table)); }
Value make_table_set(List tables, List keys) {
  return make_object<TableSet>(std::move(tables), std::move(keys));
}

std::string_view cell_type_name(CellType type) {
  constexpr std::string_view kNames[] = {"Text", "Integer",  "Number",   "Boolean",
                                         "Date", "DateTime", "TimeDelta"};
  return kNames[static_cast<size_t>(type)];
}

Value make_cell_type(CellType type) {
  const Value jsonify =
      make_function("jsonify", [](const Args& args) { return cell_for_json(args.required(0, "d")); });
  const Value csvify =
      make_function("csvify", [](const Args& args) { return cell_for_csv(args.required(0, "d")); });
  return make_record(
      cell_type_name(type), Value::dict({{"jsonify", jsonify}, {"csvify", csvify}}),
      cat("<agate.data_types.", to_lower(cell_type_name(type)), '.', cell_type_name(type), " object>"));
}

List row_cells(const TableData& table, size_t row) {
  List cells;
  cells.reserve(table.names.size());
  for (size_t column = 0; column < table.names.size(); ++column) cells.push_back(table.cell(row, column));
  return cells;
}

size_t column_index(const TableData& table, const Value& name_or_index) {
  const auto count = static_cast<int64_t>(table.names.size());
  int64_t index = std::ranges::find(table.names, name_or_index.str()) - table.names.begin();
  if (name_or_index.is_int()) index = name_or_index.as_int() + (name_or_index.as_int() < 0 ? count : 0);
  if (index >= 0 && index < count) return static_cast<size_t>(index);
  throw Error(cat("The table has no column ", name_or_index.repr(), ".",
                  did_you_mean(name_or_index.str(), table.names)));
}

Value cell_for_json(const Value& cell) {
  if (is_decimal(cell)) return to_float(cell);
  return cell.is_object() && !is_number(cell) ? cell_for_csv(cell) : cell;
}

Value cell_for_csv(const Value& cell) {
  if (cell.is_missing()) return {};
  return cell.type_name() == "datetime" ? replace_all(cell.str(), " ", "T") : cell.str();
}

}  // namespace plait
