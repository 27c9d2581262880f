#include <algorithm>

#include "sql/emit/code_rules.h"

// GoogleSQL's FORMAT. The helpers are those of in/bigquery_strings.txt.
namespace plait::sql {
namespace {

// For %t and %T.
Sql printed_value(Emitter& emitter, const Call& call, const Sql& value, std::string_view style) {
  if (value.type.is(TypeKind::kNull)) return emitter.string_literal("NULL");
  const Sql text =
      nested_text(emitter, call, value,
                  [&](const Sql& part, size_t) { return printed_value(emitter, call, part, style); },
                  {", ", style == "literal" && value.type.fields().size() == 1 ? "STRUCT(" : "(", ")"});
  return emitter.expand(
      value.type.is_nested() ? "coalesce($1, 'NULL')" : "coalesce(@printed($1, $2), 'NULL')", call,
      {value.type.is_nested() ? text : value, emitter.string_literal(style)});
}

// How DuckDB's printf is given the argument $1. Empty where it has nothing that agrees.
std::string_view argument_for(char letter, std::string_view flags, Type type) {
  const bool is_null = type.is(TypeKind::kNull);
  if (contains(flags, "'") && letter != 'd') return "";
  if (letter == 's') return type.is_string() || is_null ? "@as($1, VARCHAR)" : "";
  if (letter == 'd') return type.is_integer() || is_null ? "@as($1, BIGINT)" : "";
  if (contains("oxX", std::string(1, letter)))
    return type.is_integer() || is_null ? "CAST(CAST($1 AS UBIGINT) AS BIGINT)" : "";
  if (!contains("fFeEgG", std::string(1, letter))) return "";
  return type.is_floating() || is_null ? "CASE WHEN isnan($1) THEN abs($1) ELSE @as($1, DOUBLE) END" : "";
}

// A NUMERIC has more digits than a float, and rounds half away from zero.
Sql fixed_numeric(Emitter& emitter, const Call& call, const Sql& value, std::string_view flags) {
  const size_t point = flags.find('.');
  const std::string_view digits = point == std::string_view::npos ? "6" : flags.substr(point + 1);
  if (digits.size() != 1 || digits == "*" || (point != 0 && !flags.empty()))
    return emitter.refuse(call.node, "This format of a NUMERIC");
  return emitter.expand(cat("CAST(CAST(round($1, ", digits, ") AS DECIMAL(38,", digits, ")) AS VARCHAR)"),
                        call, {value});
}

}  // namespace

Sql nested_text(Emitter& emitter, const Call& call, const Sql& value,
                const std::function<Sql(const Sql&, size_t)>& text_of, const TextMarks& marks) {
  const Sql separator = emitter.string_literal(marks.separator);
  if (value.type.is(TypeKind::kArray)) {
    const Sql element{"item", value.type.element(), value.held.element()};
    return emitter.expand("'[' || @joined(list_transform($1, lambda item: $2), $3) || ']'", call,
                          {value, text_of(element, 0), separator});
  }
  if (!value.type.is(TypeKind::kStruct)) return value;
  return emitter.named(value, [&](const Sql& whole) {
    Fragments parts = {whole, separator};
    for (size_t i = 0; i < whole.type.fields().size(); ++i) {
      const size_t place = marks.order.empty() ? i : marks.order[i];
      parts.push_back(text_of(emitter.struct_field(whole, place, call.node), place));
    }
    return emitter.expand(cat("CASE WHEN $1 IS NOT NULL THEN '", marks.opening, "' || concat_ws($2*) || '",
                              marks.closing, "' END"),
                          call, std::move(parts));
  });
}

// Its arguments are the format, and the values.
Sql printf_text(Emitter& emitter, const Call& call) {
  const std::string_view format = call.arguments[0].value;
  std::string written;
  Fragments values = {Sql()};
  auto next = call.arguments.begin() + 1;
  for (size_t at = 0; at < format.size(); ++at) {
    written += format[at];
    if (format[at] != '%') continue;
    const size_t end = format.find_first_not_of("-+ #'.*0123456789", at + 1);
    const std::string_view flags = format.substr(at + 1, end - at - 1);
    char letter = end == std::string_view::npos ? '?' : format[end] == 'i' ? 'd' : format[end];
    at = std::min(end, format.size());
    if (letter == '%' && flags.empty()) {
      written += letter;
      continue;
    }
    const auto stars = std::ranges::count(flags, '*');
    if (call.arguments.end() - next <= stars)
      return emitter.refuse(call.node, "FORMAT with too few arguments");
    values.insert(values.end(), next, next + stars);
    const Sql& value = *(next + stars);
    next += stars + 1;
    if (!value.type.wholly_known()) return emitter.refuse_unknown(call.node, "FORMAT()");
    if (letter == 'f' && value.type.is(TypeKind::kDecimal)) {
      values.push_back(fixed_numeric(emitter, call, value, flags));
      written += 's';
      continue;
    }
    if (letter == 't' || letter == 'T' || (letter == 'p' && value.type.is(TypeKind::kJson))) {
      values.push_back(letter == 'p'
                           ? emitter.expand("@json_scalar($1, 'text')", call, {value})
                           : printed_value(emitter, call, value, letter == 't' ? "plain" : "literal"));
      letter = 's';
    } else if (const std::string_view body = argument_for(letter, flags, value.type); !body.empty()) {
      values.push_back(emitter.expand(body, call, {value}));
    } else {
      return emitter.refuse(call.node, cat("The format %", flags, letter, " of this type"));
    }
    // DuckDB's comma follows the width.
    const std::string plain = replace_all(flags, "'", "");
    if (plain.size() < flags.size() && contains(plain, "."))
      return emitter.refuse(call.node, cat("The format %", flags, letter));
    append(written, plain, plain.size() < flags.size() ? "," : "", letter);
  }
  if (next != call.arguments.end()) return emitter.refuse(call.node, "FORMAT with too many arguments");
  values[0] = emitter.string_literal(written);
  return emitter.expand("printf($*)", call, std::move(values));
}

}  // namespace plait::sql
