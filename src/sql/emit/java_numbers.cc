#include <algorithm>

#include "sql/emit/java_rules.h"

// Java's String.format, and Spark's formats of digits.
namespace plait::sql {
namespace {

// %[place$][flags][width][.digits]letter
struct Conversion {
  std::string place, flags, width, digits;
  char letter = 0;
};

std::string take_any_of(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return std::string(taken);
}

bool take_word(std::string_view& text, std::string_view word) {
  const bool is_there = text.starts_with(word);
  if (is_there) text.remove_prefix(word.size());
  return is_there;
}

Conversion take_conversion(std::string_view& text) {
  constexpr std::string_view kDigits = "0123456789";
  Conversion found;
  if (std::string_view rest = text;
      !(found.place = take_any_of(rest, kDigits)).empty() && take_word(rest, "$")) {
    text = rest;
  } else {
    found.place.clear();
  }
  found.flags = take_any_of(text, "-0+,");
  found.width = take_any_of(text, kDigits);
  if (take_word(text, ".")) found.digits = take_any_of(text, kDigits);
  if (!text.empty() && found.place.size() < 4 && found.digits.size() < 3) found.letter = text[0];
  text.remove_prefix(text.empty() ? 0 : 1);
  return found;
}

// The text of $1 before it is padded with spaces. Empty where there is no faithful one.
std::string converted(const Conversion& conversion, Type type) {
  const std::string flags = replace_all(conversion.flags, "-", "");
  const std::string zeros = contains(flags, "0") ? conversion.width : "";
  if (conversion.letter == 's' && flags.empty() &&
      (type.is_string() || type.is_number() || type.is(TypeKind::kBoolean) || type.is(TypeKind::kNull)))
    return type.is_floating()            ? "@java_float_text($1)"
           : type.is(TypeKind::kDecimal) ? "@decimal_text($1)"
                                         : "@as($1, VARCHAR)";
  if (conversion.letter == 'd' && type.is_integer() && conversion.digits.empty() &&
      (flags == "," || !contains(flags, ",")))
    return cat("printf('%", flags, zeros, "d', $1)");
  const std::string digits = conversion.digits.empty() ? "6" : conversion.digits;
  if (conversion.letter != 'f' || !type.is_floating() || std::stoi(digits) > 15 ||
      (!flags.empty() && flags != ","))
    return "";
  // Java rounds the digits that the number prints with, half up.
  const std::string rounded =
      cat("round(CAST(CAST(abs(@as($1, DOUBLE)) AS VARCHAR) AS DECIMAL(38, 18)), ", digits, ")");
  const std::string huge =
      cat("rpad(replace(split_part(CAST(abs(@as($1, DOUBLE)) AS VARCHAR), 'e', 1), '.', ''), ",
          "CAST(split_part(CAST(abs(@as($1, DOUBLE)) AS VARCHAR), 'e', 2) AS INTEGER) + 1, '0')");
  const std::string point = digits == "0" ? "" : cat('.', std::string(std::stoul(digits), '0'));
  return cat(
      "CASE WHEN NOT isfinite($1) THEN @java_scientific($1) ELSE CASE WHEN signbit($1) THEN '-' ELSE '' END",
      " || CASE WHEN abs($1) >= 1e20 THEN ",
      flags.empty() ? cat(huge, " || '", point, "'") : "@fail('plait groups only numbers below 1e20')",
      " ELSE printf('%", flags, "d', CAST(trunc(", rounded, ") AS HUGEINT))",
      digits == "0" ? "" : cat(" || '.' || split_part(CAST(", rounded, " AS VARCHAR), '.', 2)"), " END END");
}

// [sign][$]digits[.digits][sign]
struct DigitFormat {
  std::string sign_before, whole, fraction, sign_after;
  bool has_dollar = false;
  bool has_point = false;
  bool is_understood = false;
};

DigitFormat digit_format(const Sql& literal) {
  const std::string plain = replace_all(replace_all(to_upper(literal.value), "G", ","), "D", ".");
  std::string_view text = plain;
  DigitFormat format;
  format.sign_before = take_word(text, "S") ? "S" : take_word(text, "MI") ? "MI" : "";
  format.has_dollar = take_word(text, "$");
  format.whole = take_any_of(text, "09,");
  format.has_point = take_word(text, ".");
  format.fraction = take_any_of(text, "09");
  format.sign_after = text;
  const bool has_one_sign =
      text.empty() || (format.sign_before.empty() && (text == "S" || text == "MI" || text == "PR"));
  const bool is_regular = !contains(format.whole, ",") || !contains(format.whole, "0");
  format.is_understood = has_one_sign && is_regular && !format.whole.empty() &&
                         !format.whole.starts_with(',') && format.has_point != format.fraction.empty() &&
                         plain.size() < 38;
  for (size_t i = 0; i < format.whole.size() && contains(format.whole, ","); ++i)
    format.is_understood =
        format.is_understood && (format.whole[i] == ',') == ((format.whole.size() - i) % 4 == 0);
  return format;
}

Sql refused(Emitter& emitter, const Sql& format, const Call& call) {
  return emitter.refuse(call.node, cat("The format ", format.text));
}

std::string by_sign(std::string_view negative, std::string_view other) {
  return cat("CASE WHEN $1 < 0 THEN '", negative, "' ELSE '", other, "' END");
}

}  // namespace

// DecimalFormat, for patterns such as #,##0.00 and #.##.
Sql decimal_format(Emitter& emitter, const Call& call) {
  std::string_view text = call.arguments[1].value;
  std::string whole = take_any_of(text, "#,");
  if (take_word(text, "0")) whole += '0';
  const bool has_point = take_word(text, ".");
  const size_t least = take_any_of(text, "0").size();
  const size_t most = least + take_any_of(text, "#").size();
  const bool is_grouped = contains(whole, ",");
  if (!text.empty() || whole.empty() || has_point != (most > 0) || most > 19 ||
      (is_grouped && whole.size() - whole.rfind(',') != 4))
    return refused(emitter, call.arguments[1], call);
  std::string body = cat("@grouped_number($1, ", most, ")");
  if (!is_grouped) body = cat("replace(", body, ", ',', '')");
  if (most > least) body = cat("rtrim(regexp_replace(", body, ", '0{1,", most - least, "}$', ''), '.')");
  if (least > 0 && !whole.ends_with('0')) body = cat("regexp_replace(", body, R"(, '^(-?)0\.', '\1.'))");
  return emitter.expand(body, call, call.arguments);
}

Sql java_printf(Emitter& emitter, const Call& call) {
  Fragments parts;
  size_t next = 1;
  for (std::string_view text = call.arguments[0].value; !text.empty();) {
    if (!take_word(text, "%")) {
      parts.push_back(emitter.string_literal(text.substr(0, text.find('%'))));
      text.remove_prefix(parts.back().value.size());
      continue;
    }
    const Conversion conversion = take_conversion(text);
    if ((conversion.letter == '%' || conversion.letter == 'n') && conversion.width.empty()) {
      parts.push_back(emitter.string_literal(conversion.letter == '%' ? "%" : "\n"));
      continue;
    }
    const size_t place =
        conversion.place.empty() || conversion.letter == 0 ? next++ : std::stoul(conversion.place);
    std::string body =
        place > 0 && place < call.arguments.size() ? converted(conversion, call.arguments[place].type) : "";
    if (body.empty()) return refused(emitter, call.arguments[0], call);
    const std::string null =
        std::string("null").substr(0, conversion.digits.empty() ? 4 : std::stoul(conversion.digits));
    if (conversion.letter == 's' && !conversion.digits.empty())
      body = cat("left(", body, ", ", conversion.digits, ")");
    Sql part = emitter.expand(cat("coalesce(", body, ", '", null, "')"), call, {call.arguments[place]});
    // Java counts a character past U+FFFF as two.
    const std::string spaces = cat("repeat(' ', ", conversion.width,
                                   R"( - length(regexp_replace($1, '[\x{10000}-\x{10FFFF}]', '..', 'g'))))");
    const std::string padded =
        contains(conversion.flags, "-") ? cat("$1 || ", spaces) : cat(spaces, " || $1");
    parts.push_back(conversion.width.empty() ? std::move(part)
                                             : emitter.expand(padded, call, {std::move(part)}));
  }
  return parts.empty() ? emitter.string_literal("")
                       : emitter.expand("@each(' || ', $_, $*)", call, std::move(parts));
}

Sql digits_print(Emitter& emitter, const Call& call) {
  const DigitFormat format = digit_format(call.arguments[1]);
  if (!format.is_understood || (format.has_dollar && !format.sign_before.empty()))
    return refused(emitter, call.arguments[1], call);
  const size_t room = replace_all(format.whole, ",", "").size();
  const size_t scale = format.fraction.size();
  const std::string whole = "abs(CAST(trunc($1) AS HUGEINT))";
  std::string digits = format.whole[0] == '0' ? cat("lpad(CAST(", whole, " AS VARCHAR), ", room, ", '0')")
                       : contains(format.whole, ",") ? cat("format('{:,}', ", whole, ")")
                                                     : cat("CAST(", whole, " AS VARCHAR)");
  if (format.whole[0] != '0' && !format.has_point) digits = cat("ltrim(", digits, ", '0')");
  if (format.has_point)
    append(digits, " || '.' || rpad(split_part(CAST($1 AS VARCHAR), '.', 2), ", scale, ", '0')");
  std::string marks = format.whole + (format.has_point ? "." : "") + format.fraction;
  for (char& c : marks) c = c == ',' ? ' ' : c == '.' ? c : '#';
  std::string body = cat("CASE WHEN ", whole, " > ", std::string(room, '9'), " OR $1 <> trunc($1, ", scale,
                         ") THEN '", marks, "' ELSE ", digits, " END");
  const auto sign = [](const std::string& name) { return by_sign("-", name == "S" ? "+" : " "); };
  size_t width = marks.size();
  if (format.sign_after == "PR") {
    body = cat("CASE WHEN $1 < 0 THEN '<' || ", body, " || '>' ELSE ", body, " || '  ' END");
    width += 2;
  } else if (!format.sign_before.empty() || !format.sign_after.empty()) {
    body = format.sign_after.empty() ? cat(sign(format.sign_before), " || ", body)
                                     : cat(body, " || ", sign(format.sign_after));
    width += 1;
  }
  return emitter.expand(cat(format.has_dollar ? "'$' || " : "", "lpad(", body, ", ", width, ", ' ')"), call,
                        {call.arguments[0]});
}

Sql digits_parse(Emitter& emitter, const Call& call) {
  const DigitFormat format = digit_format(call.arguments[1]);
  if (!format.is_understood) return refused(emitter, call.arguments[1], call);
  const auto sign = [](const std::string& name) { return name == "S" ? "[+-]?" : name == "MI" ? "-?" : ""; };
  const Strings groups = split(format.whole, ',');
  std::string shape = cat("\\d{", format.whole[0] == '0' ? "" : "0,", groups[0].size(), "}");
  for (size_t i = 1; i < groups.size(); ++i) shape = cat("(?:", shape, ",)?\\d{0,3}");
  shape = cat(format.has_dollar ? "\\$" : "", shape,
              format.has_point ? cat("(?:\\.\\d{0,", format.fraction.size(), "})?") : "");
  shape = format.sign_after == "PR" ? cat('<', shape, ">|", shape)
                                    : cat(sign(format.sign_before), shape, sign(format.sign_after));
  return emitter.expand(
      R"(CASE WHEN NOT regexp_full_match(regexp_replace($1, '\s', '', 'g'), $2) THEN @fail('The text does not fit the format')
 ELSE CAST(CASE WHEN regexp_matches($1, '[-<]') THEN '-' ELSE '' END || regexp_replace($1, '[^\d.]', '', 'g') AS $type) END)",
      call, {call.arguments[0], emitter.string_literal(shape)});
}

}  // namespace plait::sql
