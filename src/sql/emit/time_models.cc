#include <algorithm>
#include <span>

#include "base/text.h"
#include "sql/emit/format_models.h"

namespace plait::sql {
namespace {

struct Element {
  std::string_view name;
  std::string_view printed;  // Codes of strftime, or SQL where it holds a $.
  std::string_view pattern;  // What it matches in a text. Its one group is read as `code`.
  std::string_view code;
  int width = 0;  // That of a name, which PostgreSQL pads.
};

constexpr std::string_view kTwoDigits = R"((\d\d?))";
constexpr std::string_view kMonthName =
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|ember|e|y|ust|tember|ober)?";
constexpr std::string_view kDayName = "(?:mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?";
constexpr std::string_view kFraction = R"((\d{1,6})\d{0,3})";
constexpr std::string_view kOffset = R"( *(Z|[+-]\d\d(?::?\d\d)?))";

// A name comes before those that it starts with.
constexpr Element kShared[] = {
    {"YYYY", "%Y", R"((\d{1,4}))", "%Y"},
    {"MON", "%b", kMonthName, "%b"},
    {"MM", "%m", kTwoDigits, "%m"},
    {"DD", "%d", kTwoDigits, "%d"},
    {"DY", "%a", kDayName},
    {"HH24", "%H", kTwoDigits, "%H"},
    {"HH12", "%I", kTwoDigits, "%I"},
    {"MI", "%M", kTwoDigits, "%M"},
    {"SS", "%S", kTwoDigits, "%S"},
    {"AM", "%p", "([ap]m)", "%p"},
    {"PM", "%p", "([ap]m)", "%p"},
    {"FF1", "left(strftime($1, '%f'), 1)", kFraction, "%f"},
    {"FF2", "left(strftime($1, '%f'), 2)", kFraction, "%f"},
    {"FF3", "%g", kFraction, "%f"},
    {"FF4", "left(strftime($1, '%f'), 4)", kFraction, "%f"},
    {"FF5", "left(strftime($1, '%f'), 5)", kFraction, "%f"},
    {"FF6", "%f", kFraction, "%f"},
};

constexpr Element kSnowflakeFirst[] = {{"MMMM", "%B", kMonthName, "%b"},
                                       {"UUUU", "%Y", R"((\d{1,4}))", "%Y"}};

constexpr Element kSnowflakeLast[] = {
    {"YY", "%y", kTwoDigits, "%y"},
    {"HH", "%H", kTwoDigits, "%H"},
    {"FF0", ""},
    {"FF7", "%f0", kFraction, "%f"},
    {"FF8", "%f00", kFraction, "%f"},
    {"FF9", "%f000", kFraction, "%f"},
    {"FF", "%f000", kFraction, "%f"},
    {"TZH:TZM", "@offset_text($2, ':', 'Z')", kOffset, "%z"},
    {"TZHTZM", "@offset_text($2, '', 'Z')", kOffset, "%z"},
    {"TZH", "left(@offset_text($2, '', 'Z'), 3)", kOffset, "%z"},
};

// Older releases took these for plain letters, so they count only as whole words.
constexpr Element kSnowflakeWords[] = {
    {"H24", "%-H", kTwoDigits, "%H"}, {"H12", "%-I", kTwoDigits, "%I"}, {"MO", "%-m", kTwoDigits, "%m"},
    {"ME", "%-M", kTwoDigits, "%M"},  {"Y", "%-y", kTwoDigits, "%y"},   {"D", "%-d", kTwoDigits, "%d"},
    {"H", "%-H", kTwoDigits, "%H"},   {"S", "%-S", kTwoDigits, "%S"},   {"P", "left(strftime($1, '%p'), 1)"},
};

constexpr Element kPostgresFirst[] = {
    {"MONTH", "%B", kMonthName, "%b", 9},
    {"DAY", "%A", kDayName, "", 9},
    {"DDD", "%j", R"((\d{1,3}))", "%j"},
    {"SSSSS", "CAST(hour($1) * 3600 + minute($1) * 60 + second($1) AS VARCHAR)"},
    {"SSSS", "CAST(hour($1) * 3600 + minute($1) * 60 + second($1) AS VARCHAR)"},
    {"A.M.", "CASE WHEN hour($1) < 12 THEN 'A.M.' ELSE 'P.M.' END"},
    {"P.M.", "CASE WHEN hour($1) < 12 THEN 'A.M.' ELSE 'P.M.' END"},
};

constexpr Element kPostgresLast[] = {
    {"Y,YYY", "left(strftime($1, '%Y'), 1) || ',' || right(strftime($1, '%Y'), 3)"},
    {"YYY", "right(strftime($1, '%Y'), 3)"},
    {"YY", "%y", kTwoDigits, "%y"},
    {"Y", "right(strftime($1, '%Y'), 1)"},
    {"IYYY", "%G"},
    {"IYY", "right(strftime($1, '%G'), 3)"},
    {"IY", "right(strftime($1, '%G'), 2)"},
    {"IW", "%V"},
    {"IDDD", "lpad(CAST((week($1) - 1) * 7 + isodow($1) AS VARCHAR), 3, '0')"},
    {"ID", "%u"},
    {"I", "right(strftime($1, '%G'), 1)"},
    {"WW", "lpad(CAST((dayofyear($1) + 6) // 7 AS VARCHAR), 2, '0')"},
    {"W", "CAST((day($1) + 6) // 7 AS VARCHAR)"},
    {"D", "CAST(dayofweek($1) + 1 AS VARCHAR)"},
    {"Q", "CAST(quarter($1) AS VARCHAR)"},
    {"CC", "lpad(CAST(century($1) AS VARCHAR), 2, '0')"},
    {"J", "CAST(CAST($1 AS DATE) - DATE '1970-01-01' + 2440588 AS VARCHAR)"},
    {"HH", "%I", kTwoDigits, "%I"},
    {"MS", "%g", R"((\d{1,3}))", "%f"},
    {"US", "%f", R"((\d{1,6}))", "%f"},
    {"TZH:TZM", "@offset_text($2, ':', '+00:00')", kOffset, "%z"},
    {"TZH", "left(@offset_text($2, '', '+00'), 3)", R"( *([+-]\d\d))", "%z"},
};

constexpr std::string_view kPostgresOthers[] = {"TZ",   "OF", "BC", "AD", "B.C.",
                                                "A.D.", "RM", "FX", "TM", "\\"};

bool is_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

struct Token {
  const Element* element = nullptr;  // Or it is literal.
  std::string text;
  bool is_compact = false;
  std::string ordinal;  // TH or th.
};

class ModelReader {
 public:
  ModelReader(std::string_view model, ModelStyle style)
      : model_(model), upper_(to_upper(model)), style_(style) {
    while (at_ < model_.size() && unsupported.empty()) read();
  }

  std::vector<Token> tokens;
  std::string unsupported;

 private:
  bool sees(std::string_view name) const { return std::string_view(upper_).substr(at_).starts_with(name); }

  // PostgreSQL knows a name in one case, or for the names of months and days with a capital.
  bool is_spelt_well(std::string_view name) const {
    const std::string_view text = model_.substr(at_, name.size());
    const bool has_capital = name.starts_with("MON") || name == "DAY" || name == "DY";
    return style_ == ModelStyle::kSnowflake || text == name || text == to_lower(name) ||
           (has_capital && text.substr(1) == to_lower(name.substr(1)));
  }

  const Element* find(std::span<const Element> elements) const {
    const auto found = std::ranges::find_if(
        elements, [&](const Element& each) { return sees(each.name) && is_spelt_well(each.name); });
    return found == elements.end() ? nullptr : &*found;
  }

  const Element* find_element() {
    const bool is_postgres = style_ == ModelStyle::kPostgres;
    const Element* element = is_postgres ? find(kPostgresFirst) : find(kSnowflakeFirst);
    if (element == nullptr) element = find(kShared);
    if (element == nullptr) element = is_postgres ? find(kPostgresLast) : find(kSnowflakeLast);
    if (element != nullptr) return element;
    if (is_postgres) {
      for (const std::string_view name : kPostgresOthers) {
        if (sees(name)) unsupported = name;
      }
      return nullptr;
    }
    element = find(kSnowflakeWords);
    const size_t end = at_ + (element != nullptr ? element->name.size() : 0);
    if (element != nullptr && ((at_ > 0 && is_letter(model_[at_ - 1])) || is_letter(upper_[end])))
      unsupported = cat(model_.substr(at_, end - at_), " within a word that is not in double quotes");
    return element;
  }

  void read() {
    if (model_[at_] == '"') {
      const size_t end = std::min(model_.find('"', at_ + 1), model_.size());
      tokens.push_back({nullptr, std::string(model_.substr(at_ + 1, end - at_ - 1))});
      if (contains(tokens.back().text, "\\") || model_.substr(end).starts_with("\"\""))
        unsupported = "an escape";
      at_ = end + 1;
      return;
    }
    const bool is_compact = style_ == ModelStyle::kPostgres && sees("FM");
    if (is_compact) at_ += 2;
    const Element* element = find_element();
    const size_t length = element != nullptr ? element->name.size() : 1;
    tokens.push_back({element, std::string(model_.substr(at_, length)), is_compact});
    at_ = std::min(at_ + length, model_.size());
    if (element != nullptr && style_ == ModelStyle::kPostgres && sees("TH") && is_spelt_well("TH")) {
      tokens.back().ordinal = model_.substr(at_, 2);
      at_ += 2;
    }
  }

  std::string_view model_;
  std::string upper_;
  ModelStyle style_;
  size_t at_ = 0;
};

std::string as_literal(std::string_view text) { return cat('\'', replace_all(text, "'", "''"), '\''); }

// An element with PostgreSQL's padding, case and suffix. Empty where strftime's code is all that it needs.
std::string dressed(const Token& token) {
  const Element& element = *token.element;
  const bool is_sql = contains(element.printed, "$");
  const std::string plain =
      is_sql ? std::string(element.printed) : cat("strftime($1, '", element.printed, "')");
  const bool is_name = element.name.starts_with("MON") || element.name == "DAY" || element.name == "DY";
  std::string sql = plain;
  if (is_name || element.name.ends_with("M.") || element.printed == "%p") {
    if (is_lower(token.text[0])) sql = cat("lower(", sql, ")");
    if (is_name && !is_lower(token.text[1])) sql = cat("upper(", sql, ")");
    if (element.width > 0 && !token.is_compact) sql = cat("rpad(", sql, ", ", element.width, ", ' ')");
  } else {
    const bool is_fraction = element.code == "%f";
    if (token.is_compact && !is_fraction) sql = cat("regexp_replace(", sql, R"(, '^0+(\d)', '\1'))");
    if (!token.ordinal.empty())
      sql =
          cat(sql, is_lower(token.ordinal[0]) ? " || lower" : " || upper", "(@ordinal_suffix(", plain, "))");
  }
  return is_sql || sql != plain ? sql : "";
}

std::string matching_literal(std::string_view text, ModelStyle style) {
  std::string pattern;
  for (const char c : text) {
    const bool is_sign = !is_letter(c) && (c < '0' || c > '9') && static_cast<unsigned char>(c) < 128;
    if (is_sign && style == ModelStyle::kPostgres) {
      pattern += R"( *[^\w]? *)";
    } else if (c == ' ') {
      pattern += " +";
    } else {
      append(pattern, is_sign ? "\\" : "", c);
    }
  }
  return pattern;
}

}  // namespace

ModelRule time_printer(std::string_view model, ModelStyle style) {
  const ModelReader reader(model, style);
  if (!reader.unsupported.empty()) return {"", reader.unsupported};
  Strings parts;
  std::string codes;
  const auto flush = [&] {
    if (!codes.empty()) parts.push_back(cat("strftime($1, ", as_literal(codes), ")"));
    codes.clear();
  };
  for (const Token& token : reader.tokens) {
    if (token.element == nullptr) {
      codes += replace_all(token.text, "%", "%%");
      continue;
    }
    const std::string_view printed = token.element->printed;
    const std::string sql =
        style == ModelStyle::kPostgres ? dressed(token) : std::string(contains(printed, "$") ? printed : "");
    if (sql.empty()) {
      codes += printed;
    } else {
      flush();
      parts.push_back(sql);
    }
  }
  const bool keeps_null = !codes.empty() || std::ranges::any_of(parts, [](const std::string& part) {
    return part.starts_with("strftime");
  });
  flush();
  if (parts.empty()) return {"", "an empty format"};
  return {keeps_null ? join(parts, " || ")
                     : cat("CASE WHEN $1 IS NOT NULL THEN ", join(parts, " || "), " END")};
}

// A pattern checks the text and picks its fields, since strptime alone has other limits and other words.
ModelRule time_parser(std::string_view model, ModelStyle style, bool as_instant) {
  const ModelReader reader(model, style);
  if (!reader.unsupported.empty()) return {"", reader.unsupported};
  std::string pattern;
  std::string fields;
  std::string codes;
  int groups = 0;
  const bool is_lax = style == ModelStyle::kPostgres && !contains(to_upper(model), "TZ");
  for (const Token& token : reader.tokens) {
    const Element* element = token.element;
    if (element == nullptr) {
      pattern += matching_literal(token.text, style);
      continue;
    }
    if (element->pattern.empty() || !token.ordinal.empty() ||
        (!element->code.empty() && contains(codes, element->code)))
      return {"", token.text};
    // Snowflake lets a time end at its seconds.
    const bool may_lack = element->code == "%f" && pattern.ends_with("\\.");
    if (may_lack) pattern.resize(pattern.size() - 2);
    append(pattern, may_lack ? "(?:\\." : " *", element->pattern, may_lack ? ")?" : "");
    // PostgreSQL lets a text end before its time.
    if (is_lax && !may_lack && element->code.size() == 2 && contains("HMSf", element->code.substr(1)))
      pattern += "?";
    if (element->code.empty()) continue;
    if (++groups > 9) return {"", "more than nine fields"};
    if (element->code == "%z" && !as_instant) continue;
    append(fields, "|\\", groups, may_lack ? "000000" : "");
    append(codes, "|", element->code);
  }
  const bool has_year = contains(codes, "%Y") || contains(codes, "%y");
  if (!has_year && style == ModelStyle::kPostgres) return {"", "a format without a year"};
  if (contains(codes, "%p") && contains(codes, "%H")) {
    if (contains(to_upper(model), "HH24")) return {"", "AM or PM with HH24"};
    codes = replace_all(codes, "%H", "%I");
  }
  if (contains(codes, "%I") && !contains(codes, "%p")) {
    fields += "|AM";
    codes += "|%p";
  }
  if (!has_year) {
    fields += "|1970";
    codes += "|%Y";
  }
  std::string text = cat(
      "regexp_replace($1, ",
      as_literal(cat(R"((?i)^\s*)", pattern, style == ModelStyle::kPostgres ? R"((?s:\D.*)?$)" : R"(\s*$)")),
      ", '", fields, "')");
  if (is_lax && contains(pattern, ")?")) text = cat("regexp_replace(", text, R"(, '\|\B', '|0', 'g'))");
  if (contains(fields, "000000")) text = cat("regexp_replace(", text, R"(, '(\|\d{6})\d+', '\1'))");
  if (contains(codes, "%z")) text = cat("replace(upper(", text, "), '|Z', '|+00')");
  std::string sql = cat("strptime(", text, ", '", codes, "')");
  if (contains(codes, "%y")) sql = cat("@century_from_1970(", sql, ")");
  return {as_instant && !contains(codes, "%z") ? cat("CAST(", sql, " AS TIMESTAMPTZ)") : sql};
}

ModelRule model_of_codes(std::string_view codes) {
  std::string model;
  for (size_t at = 0; at < codes.size(); ++at) {
    if (codes[at] == '"') return {"", "\""};
    if (codes[at] != '%') {
      const size_t end = std::min(codes.find_first_of("%\"", at), codes.size());
      const std::string_view text = codes.substr(at, end - at);
      model += text.find_first_not_of(" -/:.,") == std::string_view::npos ? std::string(text)
                                                                          : cat('"', text, '"');
      at = end - 1;
      continue;
    }
    const std::string_view code = codes.substr(at++, 2);
    const Element* found = std::ranges::find(kShared, code, &Element::printed);
    if (found == std::end(kShared) && code != "%B") return {"", std::string(code)};
    // An element must not run into the one before it, as MM would into MM.
    const std::string_view name = code == "%B" ? "MMMM" : found->name;
    if (model.ends_with('M') && name.starts_with('M')) return {"", std::string(code)};
    model += name;
  }
  return {model};
}

}  // namespace plait::sql
