#include <algorithm>
#include <array>

#include "sql/plan/analysis.h"
#include "sql/plan/typing.h"

// The types of functions that combine arrays and maps, and of their lambdas' parameters.
namespace plait::sql {
namespace {

using enum TypeKind;

Type listed(std::initializer_list<Type> types) {
  std::vector<TypeField> fields;
  for (const Type type : types) fields.push_back({"", type});
  return Type::structure(std::move(fields));
}

Type zipped_type(Operands arrays, bool is_named) {
  std::vector<TypeField> fields;
  for (const Operand& array : arrays) {
    const std::string name = array.name.empty() ? cat(fields.size()) : std::string(array.name);
    fields.push_back({is_named ? name : "", array.type.element()});
  }
  return Type::array(Type::structure(std::move(fields)));
}

Type map_of_entries(Type entries, bool gathers) {
  const auto fields = entries.element().fields();
  if (fields.size() != 2) return {};
  return Type::map(fields[0].type, gathers ? Type::array(fields[1].type) : fields[1].type);
}

// A concatenation that also joins an element to an array.
std::optional<Type> appended_type(Operands arguments, const Dialect& dialect) {
  const bool has_array =
      std::ranges::any_of(arguments, [](const Operand& each) { return each.type.is(kArray); });
  std::vector<Operand> parts(arguments.begin(), arguments.end());
  for (Operand& part : parts) {
    if (has_array && part.type.known() && !part.type.is(kArray)) part = {Type::array(part.type)};
  }
  return apply_rule("concat"_w, parts, dialect);
}

Type numbered_fields(std::string_view prefix, const std::vector<Type>& types) {
  std::vector<TypeField> fields;
  for (const Type type : types) fields.push_back({cat(prefix, fields.size()), type});
  return Type::structure(std::move(fields));
}

// stack(count, values...) deals the values out to so many rows.
Type stacked_type(Operands arguments, const Dialect& dialect) {
  if (arguments[0].literal != Literal::kInteger || arguments[0].number < 1 || arguments.size() < 2) return {};
  const Operands values = arguments.subspan(1);
  std::vector<Type> types((values.size() - 1) / static_cast<size_t>(arguments[0].number) + 1, kNull);
  for (size_t i = 0; i < values.size(); ++i) {
    Type& type = types[i % types.size()];
    type = common_type(std::array{Operand{type}, values[i]}, dialect).value_or(Type());
  }
  return numbered_fields("col", types);
}

// A type's name, or a list of columns.
Type schema_type(const Operand& schema, const Dialect& dialect) {
  if (schema.literal != Literal::kString) return {};
  const std::string_view text = trim(schema.text);
  const size_t end = text.find_first_of(" \n\t:<(");
  const bool has_columns = end != std::string_view::npos && !trim(text.substr(end)).starts_with('<') &&
                           !trim(text.substr(end)).starts_with('(');
  return parse_type(has_columns ? cat("struct<", text, ">") : std::string(text), dialect);
}

}  // namespace

Type lambda_input(Key function, Operands before, size_t parameters, const Dialect& dialect) {
  if (before.empty()) return {};
  const Type first = before[0].type;
  const Type second = before.size() > 1 ? before[1].type : Type();
  switch (function) {
    case "aggregate"_w:
    case "reduce"_w:
    case "list_reduce"_w:
    case "array_reduce"_w:
      return before.size() == 1 ? Type() : listed({second, first.element()});
    case "reduce_agg"_w:
      return listed({second, before.size() == 2 ? first : second});
    case "zip_with"_w:
      return listed({first.element(), second.element()});
    case "map_zip_with"_w:
      return listed({first.key(), first.element(), second.element()});
    case "array_sort"_w:
      return listed({first.element(), first.element()});
    case "with"_w:
      return Type::array(first);
    default:
      const bool counts = parameters == 2 && first.is(kArray) && !dialect.has(Feature::kIndexedLambdas);
      return counts ? listed({first.element(), kInt32}) : first.is(kStruct) ? Type() : first;
  }
}

std::optional<Type> container_rule(Key rule, Operands arguments, const Dialect& dialect) {
  const Type first = arguments[0].type;
  switch (rule) {
    case "zip"_w:
    case "named_zip"_w:
      return zipped_type(arguments, rule == "named_zip"_w);
    case "new_keys"_w:
      return Type::map(arguments.back().type, first.element());
    case "new_values"_w:
      return Type::map(first.key(), arguments.back().type);
    case "entries"_w:
      return Type::array(listed({first.key(), first.element()}));
    case "from_entries"_w:
    case "gathered_entries"_w:
      return map_of_entries(first, rule == "gathered_entries"_w);
    case "appended"_w:
      return appended_type(arguments, dialect);
    case "stack"_w:
      return stacked_type(arguments, dialect);
    case "members"_w:
      return numbered_fields("c", std::vector<Type>(arguments.size() - 1, kText));
    case "schema"_w:
      return schema_type(arguments[1], dialect);
    case "named_type"_w:
      return schema_type(arguments.back(), dialect);
    default:
      return std::nullopt;
  }
}

}  // namespace plait::sql
