#include <algorithm>

#include "base/text.h"
#include "sql/emit/format_models.h"

namespace plait::sql {
namespace {

enum class Sign : uint8_t { kMinusOnly, kBefore, kAfter, kMinusFirst, kMinusAfter };

struct NumberModel {
  std::string before, after;  // Literal text.
  std::string whole;          // Of 9, 0 and commas.
  std::string fraction;
  Sign sign = Sign::kMinusOnly;
  bool has_point = false;
  bool has_dollar = false;
  bool is_compact = false;
  bool hides_zero = false;
  bool is_minimal = false;  // TM9
  char hexadecimal = 0;     // X or x.
  std::string unsupported;

  bool has_digits() const { return !whole.empty() || has_point || is_minimal; }
  size_t whole_digits() const { return whole.size() - static_cast<size_t>(std::ranges::count(whole, ',')); }
};

// Takes one element that is not literal text, and gives its length; 0 where there is none.
size_t read_element(std::string_view rest, std::string_view written, ModelStyle style, NumberModel& model) {
  const bool is_snowflake = style == ModelStyle::kSnowflake;
  const char c = rest[0];
  if (rest.starts_with("FM") && !model.has_digits()) {
    model.is_compact = !is_snowflake || !model.is_compact;
    return 2;
  }
  if (rest.starts_with("MI") || (c == 'S' && !rest.starts_with("SG"))) {
    if (model.sign != Sign::kMinusOnly) return 0;
    model.sign = c == 'S' ? (model.has_digits() ? Sign::kAfter : Sign::kBefore)
                          : (model.has_digits() ? Sign::kMinusAfter : Sign::kMinusFirst);
    return c == 'S' ? 1 : 2;
  }
  if (!model.after.empty() || model.sign == Sign::kAfter || model.sign == Sign::kMinusAfter ||
      model.is_minimal)
    return 0;
  if (style != ModelStyle::kPostgres && !model.has_digits() &&
      (c == '$' || c == 'B' || rest.starts_with("TM9"))) {
    (c == '$' ? model.has_dollar : c == 'B' ? model.hides_zero : model.is_minimal) = true;
    return c == 'T' ? 3 : 1;
  }
  if (c == '9' || c == '0') {
    (model.has_point ? model.fraction : model.whole) += c;
  } else if (c == 'X' && is_snowflake && !model.has_point) {
    model.hexadecimal = written[0];
    model.whole += '9';
  } else if ((c == ',' || c == 'G') && !model.whole.empty() && !model.has_point) {
    model.whole += ',';
  } else if ((c == '.' || c == 'D') && !model.has_point && model.hexadecimal == 0) {
    model.has_point = true;
  } else {
    return 0;
  }
  return 1;
}

NumberModel read_model(std::string_view text, ModelStyle style) {
  NumberModel model;
  const std::string upper = to_upper(text);
  const std::string_view plain = style == ModelStyle::kSnowflake ? ";:-=/() " : ";:-=/() $%";
  for (size_t at = 0; at < text.size() && model.unsupported.empty();) {
    std::string& literal = model.has_digits() ? model.after : model.before;
    if (text[at] == '"') {
      const size_t end = std::min(text.find('"', at + 1), text.size());
      literal += text.substr(at + 1, end - at - 1);
      at = end + 1;
    } else if (const size_t length =
                   read_element(std::string_view(upper).substr(at), text.substr(at), style, model)) {
      at += length;
    } else if (contains(plain, text.substr(at, 1))) {
      literal += text[at++];
    } else {
      model.unsupported = text.substr(at);
    }
  }
  const bool is_odd = (model.whole.empty() && model.fraction.empty() && !model.is_minimal) ||
                      model.whole.ends_with(',') || model.whole.size() + model.fraction.size() > 37 ||
                      std::ranges::count(model.whole, ',') > 8;
  if (is_odd && model.unsupported.empty()) model.unsupported = cat('\'', text, '\'');
  return model;
}

std::string as_literal(std::string_view text) { return cat('\'', replace_all(text, "'", "''"), '\''); }

std::string sign_text(std::string_view positive) {
  return cat("CASE WHEN $1 < 0 THEN '-' ELSE '", positive, "' END");
}

// The whole part, with its separators, and without the zeros that the model does not ask for.
std::string whole_text(const NumberModel& model, ModelStyle style) {
  if (model.whole.empty()) return "''";
  std::string sql = model.hexadecimal == 0     ? "split_part(CAST(abs($1) AS VARCHAR), '.', 1)"
                    : model.hexadecimal == 'x' ? "lower(hex(CAST(abs($1) AS HUGEINT)))"
                                               : "hex(CAST(abs($1) AS HUGEINT))";
  sql = cat("lpad(", sql, ", ", model.whole_digits(), ", '0')");
  if (contains(model.whole, ",")) {
    std::string pattern;
    Strings groups;
    for (const std::string& group : split(model.whole, ',')) {
      append(pattern, "(.{", group.size(), "})");
      groups.push_back(cat('\\', groups.size() + 1));
    }
    sql = cat("regexp_replace(", sql, ", '", pattern, "', '", join(groups, ","), "')");
  }
  const bool keeps_zero = style == ModelStyle::kSnowflake ? !model.hides_zero : model.fraction.empty();
  const size_t optional = std::min(model.whole.find('0'), model.whole.size() - (keeps_zero ? 1 : 0));
  if (optional == 0) return sql;
  sql = cat("regexp_replace(", sql, ", '^[0,]{0,", optional, "}', '')");
  // PostgreSQL does not leave a point alone.
  const bool may_be_bare = style == ModelStyle::kPostgres && model.is_compact &&
                           optional == model.whole.size() && !contains(model.fraction, "0");
  return may_be_bare ? cat("CASE WHEN $1 = 0 THEN '0' ELSE ", sql, " END") : sql;
}

std::string fraction_text(const NumberModel& model, ModelStyle style) {
  const size_t digits = model.fraction.size();
  std::string sql = cat("right(CAST($1 AS VARCHAR), ", digits, ")");
  const size_t optional = digits - (model.fraction.rfind('0') + 1);
  if (optional == 0 || (style != ModelStyle::kSnowflake && !model.is_compact)) return sql;
  sql = cat("regexp_replace(", sql, ", '0{0,", optional, "}$', '')");
  return model.is_compact ? sql : cat("rpad(", sql, ", ", digits, ", ' ')");
}

std::string number_text(const NumberModel& model, ModelStyle style, const std::string& whole,
                        const std::string& fraction) {
  const std::string_view blank = model.is_compact ? "" : " ";
  const bool is_anchored = model.sign == Sign::kMinusOnly || model.sign == Sign::kBefore;
  std::string front = cat(is_anchored ? cat(sign_text(model.sign == Sign::kBefore ? "+" : ""), " || ") : "",
                          model.has_dollar ? "'$' || " : "", whole);
  if (!model.is_compact && !model.is_minimal) {
    const size_t width = model.whole.size() + (is_anchored ? 1 : 0) + (model.has_dollar ? 1 : 0);
    front = cat("lpad(", front, ", ", width, ", ' ')");
  }
  Strings parts;
  if (!model.before.empty()) parts.push_back(as_literal(model.before));
  if (model.sign == Sign::kMinusFirst) parts.push_back(sign_text(blank));
  parts.push_back(front);
  if (!model.fraction.empty()) parts.push_back(cat("'.' || ", fraction));
  if (model.fraction.empty() && model.has_point && style == ModelStyle::kSnowflake) parts.emplace_back("'.'");
  if (model.sign == Sign::kAfter) parts.push_back(sign_text("+"));
  if (model.sign == Sign::kMinusAfter) parts.push_back(sign_text(blank));
  if (!model.after.empty()) parts.push_back(as_literal(model.after));
  return join(parts, " || ");
}

std::string escaped(std::string_view text) { return text.empty() ? "" : cat("\\Q", text, "\\E"); }

std::string matching_pattern(const NumberModel& model) {
  const std::string_view digit = model.hexadecimal != 0 ? "[[:xdigit:]]" : "\\d";
  // The digits are aligned at the right, so each is optional only with all before it.
  std::string digits;
  bool is_needed = false;
  for (const char c : model.whole) {
    if (c != ',' && !digits.empty() && !is_needed) digits = cat("(?:", digits, ")?");
    digits += c == ',' ? ",?" : digit;
    is_needed = is_needed || c == '0';
  }
  if (!is_needed && !digits.empty() && model.has_point) digits = cat("(?:", digits, ")?");
  if (model.has_point) {
    const size_t needed = model.fraction.rfind('0') + 1;
    append(digits, R"((?:\.\d{)", needed, ",", model.fraction.size(), "})", needed == 0 ? "?" : "");
  }
  if (model.is_minimal) digits = R"(\d*\.?\d*)";
  const bool is_after = model.sign == Sign::kAfter || model.sign == Sign::kMinusAfter;
  return cat(escaped(model.before), is_after ? "" : "[+-]? *", model.has_dollar ? "\\$" : "", digits,
             is_after ? "[+-]?" : "", escaped(model.after));
}

}  // namespace

int model_scale(std::string_view model, ModelStyle style) {
  const NumberModel read = read_model(model, style);
  return read.is_minimal ? -1 : static_cast<int>(read.fraction.size());
}

ModelRule number_printer(std::string_view text, ModelStyle style) {
  const NumberModel model = read_model(text, style);
  if (!model.unsupported.empty()) return {"", model.unsupported};
  if (model.hexadecimal != 0 && model.sign == Sign::kMinusOnly) {
    NumberModel bare = model;
    bare.is_compact = true;
    if (!model.whole.starts_with('0')) return {"", "X without a sign or a leading 0"};
    return {cat("CASE WHEN $1 < 0 OR $1 >= pow(16, ", model.whole_digits(),
                ") THEN @raise('plait cannot write this number in the format') ELSE ",
                number_text(bare, style, whole_text(model, style), ""), " END")};
  }
  if (model.is_minimal) return {number_text(model, style, "@decimal_text(abs($1))", "")};
  const std::string hashes = as_literal(replace_all(replace_all(model.whole, "9", "#"), "0", "#"));
  const std::string limit = model.hexadecimal != 0 ? cat("pow(16, ", model.whole_digits(), ")")
                                                   : cat("1", std::string(model.whole_digits(), '0'));
  return {cat("CASE WHEN abs($1) < ", limit, " THEN ",
              number_text(model, style, whole_text(model, style), fraction_text(model, style)),
              " WHEN $1 IS NOT NULL THEN ",
              number_text(model, style, hashes, as_literal(std::string(model.fraction.size(), '#'))),
              " END")};
}

ModelRule number_parser(std::string_view text, ModelStyle style) {
  Strings patterns;
  bool is_hexadecimal = false;
  for (const std::string& alternative : split(text, '|')) {
    const NumberModel model = read_model(alternative, style);
    if (!model.unsupported.empty()) return {"", model.unsupported};
    if (cat(model.before, model.after).find_first_of("0123456789.-\\") != std::string::npos ||
        (model.hexadecimal != 0 && (contains(text, "|") || contains(text, "\""))))
      return {"", cat('\'', text, '\'')};
    patterns.push_back(matching_pattern(model));
    is_hexadecimal = model.hexadecimal != 0;
  }
  const std::string_view digits =
      is_hexadecimal ? "CAST('0x' || regexp_replace($1, '[^[:xdigit:]]', '', 'g') AS UBIGINT)"
                     : R"(regexp_replace($1, '[^\d.]', '', 'g'))";
  return {cat("CASE WHEN regexp_full_match($1, ",
              as_literal(cat(R"(\s*(?:)", join(patterns, "|"), R"()\s*)")),
              ") THEN CASE WHEN contains($1, '-') THEN '-' ELSE '' END || ", digits,
              " WHEN $1 IS NOT NULL THEN @fail('The text does not fit the format of a number') END")};
}

}  // namespace plait::sql
