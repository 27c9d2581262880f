#include "local/store/types.h"

#include <algorithm>

#include "analysis/project_analysis.h"
#include "jinja/python/members.h"

namespace plait::local {
namespace {

using sql::Type;
using sql::TypeKind;

enum class ColumnSource : uint8_t { kInformationSchema, kDescription, kWholeType, kFields };

struct Habits {
  std::string_view dialect;
  ColumnSource source = ColumnSource::kWholeType;
  int32_t text_size = Type::kNoSize;  // Of text that states none.
  std::string_view text_in_information_schema;
};

constexpr Habits kHabits[] = {
    {"postgres", ColumnSource::kInformationSchema},
    {"redshift", ColumnSource::kInformationSchema},
    {"snowflake", ColumnSource::kDescription, 16'777'216, "TEXT"},
    {"trino", ColumnSource::kDescription},
    {"bigquery", ColumnSource::kFields},
};

Habits habits(const sql::Dialect& dialect) {
  const auto* found = std::ranges::find(kHabits, dialect.name, &Habits::dialect);
  return found != std::end(kHabits) ? *found : Habits();
}

std::string bare_name(Type type, const sql::Dialect& dialect) {
  std::string name = whole_type_name(type, dialect);
  const size_t open = name.find('(');
  return type.is_nested() || open == std::string::npos ? name : name.erase(open, name.find(')') - open + 1);
}

Value binary_precision(Type type) {
  constexpr std::pair<TypeKind, int> kBits[] = {{TypeKind::kInt16, 16},
                                                {TypeKind::kInt32, 32},
                                                {TypeKind::kInt64, 64},
                                                {TypeKind::kFloat, 24},
                                                {TypeKind::kDouble, 53}};
  for (const auto& [kind, bits] : kBits) {
    if (type.is(kind)) return bits;
  }
  return {};
}

Value construct(const Value& column_class, const List& arguments) {
  return column_class.as_object().call({.positional = arguments});
}

Value column_with_fields(const Value& column_class, const std::string& name, Type type,
                         const sql::Dialect& dialect) {
  const bool repeats = type.is(TypeKind::kArray);
  if (repeats) type = type.element();
  List fields;
  if (type.is(TypeKind::kStruct)) {
    for (const sql::TypeField& field : type.fields())
      fields.push_back(column_with_fields(column_class, field.name, field.type, dialect));
  }
  const std::string dtype = !fields.empty()               ? "RECORD"
                            : type.is(TypeKind::kBoolean) ? "BOOLEAN"
                                                          : bare_name(type, dialect);
  return construct(column_class, {name, dtype, Value::list(fields), repeats ? "REPEATED" : "NULLABLE"});
}

Value relation_column(const Value& column_class, const std::string& name, Type type,
                      const sql::Dialect& dialect) {
  const List whole = {name, whole_type_name(type, dialect)};
  switch (habits(dialect).source) {
    case ColumnSource::kInformationSchema: {
      const Dict facts = information_of(type, dialect);
      return construct(column_class, {name, facts["data_type"], facts["character_maximum_length"],
                                      facts["numeric_precision"], facts["numeric_scale"]});
    }
    case ColumnSource::kDescription:
      return jinja::call_member(column_class, "from_description", {.positional = whole}).value_or(Value());
    case ColumnSource::kFields:
      return column_with_fields(column_class, name, type, dialect);
    default:
      return construct(column_class, whole);
  }
}

// Drivers tell fewer types apart than engines do, and a contract compares what they tell.
std::string driver_type_name(Type type, const sql::Dialect& dialect) {
  constexpr std::pair<TypeKind, std::string_view> kPsycopg[] = {
      {TypeKind::kInt16, "INTEGER"},   {TypeKind::kInt64, "LONGINTEGER"},
      {TypeKind::kDecimal, "DECIMAL"}, {TypeKind::kFloat, "FLOAT"},
      {TypeKind::kDouble, "FLOAT"},    {TypeKind::kTimestamp, "DATETIME"},
      {TypeKind::kTime, "TIME"},       {TypeKind::kTimestampTz, "DATETIMETZ"},
      {TypeKind::kBinary, "BINARY"}};
  if (habits(dialect).source != ColumnSource::kInformationSchema) return bare_name(type, dialect);
  if (type.is(TypeKind::kArray)) return driver_type_name(type.element(), dialect) + "ARRAY";
  for (const auto& [kind, name] : kPsycopg) {
    if (type.is(kind)) return std::string(name);
  }
  return type.is_string() ? "TEXT" : to_upper(bare_name(type, dialect));
}

}  // namespace

const sql::Dialect& duckdb_dialect() { return *sql::find_dialect("duckdb"); }

std::string storage_of(const sql::TranslatedColumn& column, const sql::Dialect& dialect) {
  const std::optional<std::string> name =
      &dialect == &duckdb_dialect() ? dialect.catalog().spell(column.stored_type)
                                    : sql::stored_type_name(column.stored_type, dialect, duckdb_dialect());
  if (name) return *name;
  throw Error(ErrorKind::kRuntime,
              cat("The column ", column.name, " cannot be kept locally: DuckDB has no type for ",
                  whole_type_name(column.type, dialect), '.'));
}

Type type_holding(std::string_view duckdb_type, const sql::Dialect& dialect) {
  const Type given = sql::parse_type(duckdb_type, duckdb_dialect());
  if (&dialect == &duckdb_dialect()) return given;
  const auto named = [&](std::string_view name) { return sql::parse_type(name, dialect); };
  if (given.is_string()) return named("text");
  if (given.is_nested() && dialect.has(sql::Feature::kUntypedContainers)) return named("variant");
  if (given.is_semistructured() && dialect.has(sql::Feature::kUntypedContainers)) return named("variant");
  const std::optional<std::string> spelling = dialect.catalog().spell(given);
  if (spelling && !named(*spelling).is(TypeKind::kNamed)) return named(*spelling);
  if (given.is_integer()) return named("bigint");
  return given.is_floating() ? Type(TypeKind::kDouble) : Type();
}

std::string whole_type_name(Type type, const sql::Dialect& dialect) {
  if (type.is_string() && !type.has_size()) type.size = habits(dialect).text_size;
  return dialect.catalog().spell(type).value_or("unknown");
}

Dict information_of(Type type, const sql::Dialect& dialect) {
  const Habits own = habits(dialect);
  const bool is_standard = own.source == ColumnSource::kInformationSchema;
  const bool has_sizes_apart = is_standard || !own.text_in_information_schema.empty();
  Dict facts;
  facts.set("data_type", has_sizes_apart ? bare_name(type, dialect) : whole_type_name(type, dialect));
  if (is_standard && type.is(TypeKind::kArray)) facts.set("data_type", "ARRAY");
  if (type.is_string()) {
    if (!own.text_in_information_schema.empty()) facts.set("data_type", own.text_in_information_schema);
    const int32_t size = type.has_size() ? type.size : own.text_size;
    if (size != Type::kNoSize) facts.set("character_maximum_length", size);
  } else if (type.is(TypeKind::kDecimal) && type.has_size()) {
    facts.set("numeric_precision", type.size);
    facts.set("numeric_scale", type.scale);
  } else if (is_standard && !binary_precision(type).is_none()) {
    facts.set("numeric_precision", binary_precision(type));
    if (type.is_integer()) facts.set("numeric_scale", 0);
  }
  return facts;
}

Value relation_columns(const Adapter& adapter, const Columns& columns) {
  const Value column_class = adapter.api()["Column"];
  List objects;
  for (const sql::TranslatedColumn& column : columns)
    objects.push_back(relation_column(column_class, column.name, column.type, dialect_of(adapter)));
  return Value::list(std::move(objects));
}

Value castable_columns(const Adapter& adapter, const Columns& columns) {
  Value objects = relation_columns(adapter, columns);
  const sql::Dialect& dialect = dialect_of(adapter);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (habits(dialect).source != ColumnSource::kInformationSchema || !columns[i].type.is_nested()) continue;
    objects.as_list()[i] =
        construct(adapter.api()["Column"], {columns[i].name, whole_type_name(columns[i].type, dialect)});
  }
  return objects;
}

Value result_columns(const Adapter& adapter, const Columns& columns) {
  const Value column_class = adapter.api()["Column"];
  List objects;
  for (const sql::TranslatedColumn& column : columns)
    objects.push_back(
        construct(column_class, {column.name, driver_type_name(column.type, dialect_of(adapter))}));
  return Value::list(std::move(objects));
}

}  // namespace plait::local
