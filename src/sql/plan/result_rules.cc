#include <algorithm>
#include <array>

#include "sql/plan/typing.h"

// The @rules of the catalogs: result types that a signature cannot state.
namespace plait::sql {
namespace {

using enum TypeKind;

// Of the arguments from `first` on, `step` apart.
std::optional<Type> common_of(Operands arguments, size_t first, size_t step, const Dialect& dialect) {
  std::vector<Operand> picked;
  for (size_t i = first; i < arguments.size(); i += step) picked.push_back(arguments[i]);
  return common_type(picked, dialect);
}

std::optional<Type> decode_type(Operands arguments, const Dialect& dialect) {
  std::vector<Operand> results;
  for (size_t i = 2; i < arguments.size(); i += 2) results.push_back(arguments[i]);
  if (arguments.size() % 2 == 0) {
    results.push_back(arguments.back());
  } else if (dialect.has(Feature::kStringsAreWideNumbers)) {
    results.push_back({kText});  // The missing default is a NULL string.
  }
  return common_type(results, dialect);
}

Type concatenated_type(Operands arguments, const Dialect& dialect) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(arguments, [&](const Operand& each) { return test(each.type); });
  };
  if (any([](Type type) { return type.is(kArray); })) {
    const Type common = common_type(arguments, dialect).value_or(Type());
    return common.has_size() ? Type::array(common.element()) : common;
  }
  if (!any([](Type type) { return !type.is(kBinary); })) return kBinary;
  if (any([](Type type) { return type.is(kBinary) || type.is(kBit); })) return {};
  const bool has_scalar = any([](Type type) { return type.known() && !type.is(kNull); });
  return has_scalar ? builtin_type("text", dialect) : Type();
}

Type struct_type(Operands arguments, bool named) {
  if (arguments.empty()) return {};
  std::vector<TypeField> fields;
  for (const Operand& argument : arguments) {
    if (named && argument.name.empty()) return {};
    fields.push_back({std::string(named ? argument.name : ""), argument.type});
  }
  return Type::structure(std::move(fields));
}

Type named_struct_type(Operands arguments) {
  std::vector<TypeField> fields;
  for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
    if (arguments[i].literal != Literal::kString) return {};
    fields.push_back({std::string(arguments[i].text), arguments[i + 1].type});
  }
  return Type::structure(std::move(fields));
}

Type extended_struct_type(Operands arguments) {
  const Type added = struct_type(arguments.subspan(1), true);
  if (!arguments[0].type.is(kStruct) || !added.known()) return {};
  std::vector<TypeField> fields(arguments[0].type.fields().begin(), arguments[0].type.fields().end());
  fields.insert(fields.end(), added.fields().begin(), added.fields().end());
  return Type::structure(std::move(fields));
}

Type extracted_type(Operands arguments) {
  const Type type = arguments[0].type;
  if (arguments.back().type.is(kNull)) return {};
  const Operand& key = arguments.back();
  if (type.is(kArray) && key.literal == Literal::kString && field_type(type, key_of(key.text)).known())
    return field_type(type, key_of(key.text));
  if (!type.is(kStruct)) return type.is_string() ? type : type.element();
  if (key.literal == Literal::kString) return field_type(type, key_of(key.text));
  const bool in_range = key.literal == Literal::kInteger && key.number > 0 &&
                        static_cast<size_t>(key.number) <= type.fields().size();
  return in_range ? type.fields()[static_cast<size_t>(key.number) - 1].type : Type();
}

bool is_time_part(std::string_view part) {
  const std::string name = to_lower(part);
  return name.starts_with('h') || name.starts_with('s') || name.starts_with("mi") || name.starts_with('n') ||
         name.starts_with('u') || name == "m" || name.starts_with("ms");
}

// DATEADD(part, amount, value): a date stays one unless the part is of the day.
Type shifted_type(Operands arguments, const Dialect& dialect) {
  const Type type = arguments.back().type;
  if (type.is_string() || type.is(kVariant) || type.is(kNull) ||
      (type.is(kDate) && is_time_part(arguments[0].text)))
    return builtin_type("timestamp", dialect);
  return type.is_datetime() || type.is(kTime) ? type.without_size() : Type();
}

// A date stays one unless the interval has a part of the day. A bare number is seconds.
Type date_and_interval_type(std::string_view interval) {
  bool has_unit = false;
  const std::string text = replace_all(replace_all(interval, "'", " "), ",", " ");
  for (const std::string& word : split(text, ' ')) {
    const std::string_view unit =
        std::string_view(word).substr(std::min(word.find_first_not_of("+-0123456789"), word.size()));
    if (unit.empty() || equals_ignoring_case(unit, "interval")) continue;
    if (is_time_part(unit)) return kTimestamp;
    has_unit = true;
  }
  return has_unit ? kDate : interval.empty() ? kUnknown : kTimestamp;
}

// The digits that a count of this part, or the part itself, may have.
Type counted_part_type(std::string_view part, bool is_difference) {
  const std::string name = to_lower(part);
  const bool is_fine = name.starts_with('n') || name.starts_with('u') || name.starts_with("ms") ||
                       name.starts_with("mil") || name.starts_with("mic");
  if (is_difference) return {kDecimal, is_fine ? kMostDigits : name.starts_with('s') ? 18 : 9};
  if (name.starts_with("epoch")) return {kDecimal, name.starts_with("epoch_n") ? kMostDigits : 18};
  return {kDecimal, is_fine ? 9
                    : name.starts_with('y') || name.ends_with("oy") || name.ends_with("year") || name == "dy"
                        ? 4
                        : 2};
}

// EXTRACT, by the rule that names what differs from a whole number.
Type date_part_type(Key rule, const Operand& part) {
  if (part.type.is(kArray) || !part.type.known()) return {};
  const Key key = key_of(part.text);
  if (rule == "part_or_epoch"_w) {
    return part.text.empty() || key == "epoch"_w || key == "julian"_w || key == "jd"_w ? kDouble : kInt64;
  }
  if (rule == "part_or_seconds"_w)
    return to_lower(part.text).starts_with('s') ? Type(kDecimal, 8, 6) : kInt32;
  if (key == "date"_w) return kDate;
  return key == "time"_w ? kTime : key == "datetime"_w ? kTimestamp : kInt64;
}

Type interpolated_type(Type type) {
  if (type.is_integer()) return kDouble;
  return type.is(kDate) ? kTimestamp : type.is(kNull) ? kUnknown : type;
}

Type quantile_type(Type type, Operands arguments) {
  if (arguments.size() < 2) return type;
  return arguments[1].type.is(kArray) ? Type::array(type) : arguments[1].type.is_number() ? type : Type();
}

// TO_NUMBER(value [, format] [, precision [, scale]])
Type converted_decimal_type(Operands arguments) {
  std::array<int, 2> sizes = {38, 0};
  size_t given = 0;
  for (const Operand& argument : arguments.subspan(1)) {
    if (argument.literal == Literal::kInteger && given < sizes.size()) {
      sizes[given++] = static_cast<int>(std::clamp<int64_t>(argument.number, 0, 38));
    }
  }
  return {kDecimal, sizes[0], sizes[1]};
}

// CEIL(value, scale), which makes a decimal of any number.
Type scaled_type(Operands arguments, const Dialect& dialect) {
  const Type type = arguments[0].type;
  const Type exact = type.is(kDouble)  ? Type(kDecimal, 30, 15)
                     : type.is(kFloat) ? Type(kDecimal, 14, 7)
                                       : as_decimal({type}, dialect);
  return decimal_function_type("round"_w, std::array{Operand{exact}, arguments.back()}, dialect);
}

// A digit for each 0 or 9 of the format.
Type formatted_number_type(const Operand& format) {
  const auto digits = [](std::string_view text) {
    return static_cast<int>(std::ranges::count(text, '0') + std::ranges::count(text, '9'));
  };
  const size_t point = std::min(format.text.find_first_of(".Dd"), format.text.size());
  const int size = digits(format.text);
  return size > 0 && size <= kMostDigits ? Type(kDecimal, size, digits(format.text.substr(point))) : Type();
}

// An aggregate, named by `name`, over a list's elements.
Type list_aggregate_type(Type list, std::string_view name, const Dialect& dialect) {
  const Function* function = dialect.catalog().function(key_of(name));
  if (function == nullptr || function->overloads[0].kind != FunctionKind::kAggregate ||
      list.element().is(kNull))
    return {};
  return resolve_call(*function, std::array{Operand{list.element()}}, {}, dialect).type;
}

// NULLIF's first operand, as the = operator takes it.
std::optional<Type> compared_type(const Operand& left, const Operand& right, const Dialect& dialect) {
  const Type own = left.type;
  const Type other = right.type;
  if (!comparable(left, right, dialect)) return std::nullopt;
  if (own.is(kVarchar)) return other.is(kChar) ? kChar : kText;
  if (own.is(kNull) || left.literal == Literal::kString)
    return other.is(kVarchar) || other.is(kNull) ? kText : other.without_size();
  if (!own.is_number() || own.is_floating() || other.is_integer()) return own;
  if (other.is_floating()) return kDouble;
  return !other.known() ? Type() : other.is(kDecimal) && own.is_integer() ? kDecimal : own;
}

std::optional<Type> unary_rule(Key rule, Operands arguments, const Dialect& dialect) {
  const Type first = arguments[0].type;
  switch (rule) {
    case "add"_w:
    case "multiply"_w:
    case "divide"_w:
    case "modulo"_w:
      return arithmetic_type(rule, arguments[0], arguments.back(), dialect);
    case "sum"_w:
    case "avg"_w:
    case "round"_w:
    case "ceiling"_w:
    case "truncated"_w:
    case "carried"_w:
      return decimal_function_type(rule, arguments, dialect);
    case "if"_w:
      return common_type(arguments.subspan(1), dialect);
    case "decode"_w:
      return decode_type(arguments, dialect);
    case "concat"_w:
      return concatenated_type(arguments, dialect);
    case "concat_text"_w: {
      const Type type = concatenated_type(arguments, dialect);
      return type.is(kBinary) ? kText : type;
    }
    case "concat_or_null"_w:
      if (!first.known() || !arguments.back().type.known()) return concatenated_type(arguments, dialect);
      return first.is(kNull) || arguments.back().type.is(kNull) ? kNull
                                                                : concatenated_type(arguments, dialect);
    case "strptime"_w: {
      const std::string_view format = arguments.back().text;
      if (format.empty()) return Type();
      if (contains(format, "%z") || contains(format, "%Z"))
        return contains(format, "%n") ? kUnknown : kTimestampTz;
      return contains(format, "%n") ? Type(kTimestamp, 9) : kTimestamp;
    }
    case "extract"_w:
      return extracted_type(arguments);
    case "inline"_w:
    case "unnest"_w:
      return first.element();
    case "transform"_w:
      return array_of(arguments.back().type, dialect);
    case "struct_insert"_w:
      return extended_struct_type(arguments);
    case "dateadd"_w:
      return shifted_type(arguments, dialect);
    case "moment"_w:
      return shifted_type(std::array{Operand{}, arguments[0]}, dialect);
    case "last_moment"_w:
      return shifted_type(std::array{Operand{}, arguments.back()}, dialect);
    case "shift"_w:
      return date_and_interval_type(arguments.back().text);
    case "datediff"_w:
    case "date_field"_w:
      return counted_part_type(arguments[0].text, rule == "datediff"_w);
    case "number"_w:
    case "finer"_w:
    case "variance"_w:
    case "kurtosis"_w:
    case "ratio"_w:
      return statistic_type(rule, arguments, dialect);
    case "reduced"_w:
      return arguments[1].type.is_string() ? builtin_type("text", dialect) : kVariant;
    case "ends"_w:
      return common_type(std::array{arguments[0], arguments.back()}, dialect);
    case "bounds"_w:
      return common_type(arguments.first(2), dialect);
    case "part_or_epoch"_w:
    case "part_or_seconds"_w:
    case "part_or_date"_w:
      return date_part_type(rule, arguments[0]);
    case "interpolate"_w:
      return quantile_type(interpolated_type(first), arguments);
    case "percentile"_w:
      return quantile_type(interpolated_type(arguments.back().type),
                           std::array{arguments.back(), arguments[0]});
    case "quantile"_w:
      return quantile_type(first, arguments);
    case "to_decimal"_w:
      return converted_decimal_type(arguments);
    case "list_aggregate"_w:
      return list_aggregate_type(first, arguments.size() == 2 ? arguments[1].text : "", dialect);
    case "list_sum"_w:
      return list_aggregate_type(first, "sum", dialect);
    case "fixed_array"_w:
      return Type::array(common_type(arguments, dialect).value_or(Type()),
                         static_cast<int>(arguments.size()));
    case "nullif"_w:
      return compared_type(arguments[0], arguments.back(), dialect);
    case "or_zero"_w:
      return common_type(std::array{arguments[0], Operand{kInt32}}, dialect);
    case "avg_of_last"_w:
      return decimal_function_type("avg"_w, arguments.last(1), dialect);
    case "shifted"_w:  // An interval of days or less has milliseconds.
      return arguments.back().type.size > 2 ? Type(first.kind, std::max(first.size, 3)) : first;
    case "zoned"_w:
      return first.is_datetime() ? Type(kTimestampTz, first.is(kDate) ? 0 : first.size) : Type();
    case "floats"_w:
      return first.is(kFloat) && arguments.back().type.is(kFloat) ? kFloat : kDouble;
    case "real_or_double"_w: {
      const Type common = common_type(arguments, dialect).value_or(Type());
      return common.is(kFloat) || !common.known() ? common : kDouble;
    }
    case "to_scale"_w:
      return scaled_type(arguments, dialect);
    case "formatted_number"_w:
      return formatted_number_type(arguments.back());
    default:
      return interval_rule(rule, arguments)
          .value_or(
              container_rule(rule, arguments, dialect).value_or(apply_nested_rule(rule, arguments, dialect)));
  }
}

}  // namespace

Type field_type(Type of, Key name) {
  if (of.name() == "GEOMETRY" && (name == "x"_w || name == "y"_w || name == "z"_w || name == "m"_w))
    return kDouble;
  if (of.is(kArray) && of.element().is(kStruct)) {
    const Type each = field_type(of.element(), name);
    return each.known() ? Type::array(each) : Type();
  }
  if (!of.is(kStruct))
    return of.is_semistructured() ? (of.is(kObject) ? kVariant : of) : of.is(kMap) ? of.element() : Type();
  for (const TypeField& field : of.fields()) {
    if (key_of(field.name) == name) return field.type;
  }
  return {};
}

std::optional<Type> apply_rule(Key rule, Operands arguments, const Dialect& dialect) {
  switch (rule) {
    case "common"_w:
      return common_type(arguments, dialect);
    case "array"_w: {
      const std::optional<Type> element = common_type(arguments, dialect);
      if (!element && !dialect.has(Feature::kUntypedContainers)) return std::nullopt;
      return array_of(element.value_or(Type()), dialect);
    }
    case "map"_w:
      return Type::map(common_of(arguments, 0, 2, dialect).value_or(Type()),
                       common_of(arguments, 1, 2, dialect).value_or(Type()));
    case "row"_w:
      return struct_type(arguments, false);
    case "struct"_w:
      return struct_type(arguments, true);
    case "named_struct"_w:
      return named_struct_type(arguments);
    default:
      return arguments.empty() ? Type() : unary_rule(rule, arguments, dialect);
  }
}

}  // namespace plait::sql
