#include "analysis/nodes/column_objects.h"

namespace plait {
namespace {

// A cast to this gives an unknown type again.
constexpr std::string_view kUnknownTypeName = "plait_unknown";

// Most templates want only a column's name, and then its unknown type costs nothing.
class UntypedColumn final : public Object {
 public:
  UntypedColumn(Value column, std::shared_ptr<bool> guessed)
      : column_(std::move(column)), guessed_(std::move(guessed)) {}

  std::string_view type_name() const override { return column_.type_name(); }
  std::string repr() const override { return column_.repr(); }
  uint64_t hash() const override { return column_.hash(); }
  bool equals(const Value& other) const override {
    const UntypedColumn* column = other.object_if<UntypedColumn>();
    return column != nullptr && column->column_ == column_;
  }
  std::optional<Value> attribute(std::string_view name) override {
    if (name != "name" && name != "column" && name != "quoted") *guessed_ = true;
    return column_.as_object().attribute(name);
  }
  bool has_method(std::string_view name) const override { return column_.as_object().has_method(name); }
  std::optional<Value> call_method(std::string_view name, const Args& args) override {
    *guessed_ = true;
    return column_.as_object().call_method(name, args);
  }

 private:
  Value column_;
  std::shared_ptr<bool> guessed_;
};

// The arguments of api.Column: name, dtype, char_size, numeric_precision, numeric_scale.
List column_arguments(const sql::ColumnSchema& column, const std::string& spelling,
                      const sql::Dialect& dialect) {
  const sql::Type type = column.type;
  const bool is_decimal = type.is(sql::TypeKind::kDecimal);
  if (habits_of(dialect).columns_name_whole_types || !type.has_size() || !(is_decimal || type.is_string())) {
    return {column.name, spelling};
  }
  const std::string bare = spelling.substr(0, spelling.find('('));
  if (is_decimal) return {column.name, bare, Value(), type.size, type.scale};
  return {column.name, bare, type.size};
}

}  // namespace

EngineHabits habits_of(const sql::Dialect& dialect) {
  constexpr std::pair<std::string_view, EngineHabits> kHabits[] = {{"duckdb", {true, true}},
                                                                   {"bigquery", {true, false}},
                                                                   {"spark", {true, false}},
                                                                   {"databricks", {true, false}}};
  for (const auto& [name, habits] : kHabits) {
    if (name == dialect.name) return habits;
  }
  return {};
}

Value make_column_objects(const Adapter& adapter, const sql::Dialect& dialect, const sql::TableSchema& schema,
                          const std::shared_ptr<bool>& guessed) {
  const Value column_class = adapter.api()["Column"];
  List objects;
  for (const sql::ColumnSchema& column : schema.columns) {
    const std::optional<std::string> spelling = dialect.catalog().spell(column.type);
    const List arguments =
        column_arguments(column, spelling.value_or(std::string(kUnknownTypeName)), dialect);
    Value object = column_class.as_object().call({.positional = arguments});
    objects.push_back(spelling ? std::move(object) : make_object<UntypedColumn>(std::move(object), guessed));
  }
  return Value::list(std::move(objects));
}

}  // namespace plait
