#include <algorithm>
#include <array>

#include "sql/emit/java_rules.h"

// DuckDB's patterns and formats, as Java's.
namespace plait::sql {
namespace {

struct Pattern {
  std::string text;
  size_t groups = 0;
  bool is_understood = true;
  bool is_joni = false;  // Its named classes hold every script.
};

std::string posix_class(std::string_view name, bool is_joni) {
  const bool is_negated = name.starts_with('^');
  name.remove_prefix(is_negated ? 1 : 0);
  if (name == "word") return is_negated ? "\\W" : "\\w";
  const std::string java = name == "xdigit"  ? "XDigit"
                           : name == "ascii" ? "ASCII"
                                             : cat(to_upper(name.substr(0, 1)), name.substr(1));
  if (is_joni) return cat(is_negated ? "[^" : "[", "\\p{", java, "}&&\\p{ASCII}]");
  return cat(is_negated ? "\\P{" : "\\p{", java, "}");
}

// What follows a backslash.
void take_escape(std::string_view& rest, bool in_class, Pattern& pattern) {
  const std::string_view letter = rest.substr(0, 1);
  size_t length = letter.size();
  if (letter == "s" || letter == "S") {
    pattern.text += letter == "s" ? R"([\t\n\f\r ])" : R"([^\t\n\f\r ])";
  } else if (letter == "b" && !in_class) {
    pattern.text += R"((?:(?<=\w)(?!\w)|(?<!\w)(?=\w)))";
  } else {
    const bool is_braced = contains("pPx", letter) && rest.substr(length).starts_with('{');
    if (is_braced) length = std::min(rest.find('}'), rest.size() - 1) + 1;
    const bool is_script = is_braced && letter != "x" && length > 5;
    const bool is_plain = !letter.empty() && (std::isalnum(static_cast<unsigned char>(letter[0])) == 0 ||
                                              contains("dDwWtnrfaAzxpP", letter));
    pattern.is_understood = pattern.is_understood && is_plain && !is_script;
    append(pattern.text, '\\', rest.substr(0, length));
  }
  rest.remove_prefix(length);
}

void take_class(std::string_view& rest, Pattern& pattern) {
  const size_t start = rest.starts_with('^') ? 1 : 0;
  append(pattern.text, '[', rest.substr(0, start));
  rest.remove_prefix(start);
  for (bool is_first = true; !rest.empty() && (is_first || rest[0] != ']'); is_first = false) {
    if (const size_t end = rest.find(":]");
        rest.starts_with("[:") && end != std::string_view::npos && end > 2) {
      pattern.text += posix_class(rest.substr(2, end - 2), pattern.is_joni);
      rest.remove_prefix(end + 2);
      continue;
    }
    const char c = rest[0];
    rest.remove_prefix(1);
    c == '\\' ? take_escape(rest, true, pattern)
              : append(pattern.text, c == '[' || c == ']' || c == '&' ? "\\" : "", c);
  }
}

// Under (?d), Java's dot stops only where RE2's does. Joni always acts as under (?du), and takes neither.
Pattern pattern_of(const Emitter& emitter, std::string_view rest, std::string_view options) {
  const bool is_joni = emitter.step().target.has("joni_patterns"_w);
  const std::string_view any_case = is_joni ? "i" : "iu";
  Pattern pattern{.is_understood = options.find_first_not_of("cisg") == std::string_view::npos,
                  .is_joni = is_joni};
  const std::string flags = cat(contains(rest, ".") && !is_joni ? "d" : "",
                                contains(options, "i") ? any_case : "", contains(options, "s") ? "s" : "");
  if (!flags.empty()) append(pattern.text, "(?", flags, ")");
  while (!rest.empty()) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '\\') {
      take_escape(rest, false, pattern);
    } else if (c == '[') {
      take_class(rest, pattern);
    } else if (c == '(' && rest.starts_with('?')) {
      const size_t end = std::min(rest.find_first_not_of("is", 1), rest.size());
      pattern.is_understood =
          pattern.is_understood && end < rest.size() && (rest[end] == ':' || rest[end] == ')');
      append(pattern.text, c, replace_all(rest.substr(0, end), "i", any_case));
      rest.remove_prefix(end);
    } else {
      pattern.groups += c == '(' ? 1 : 0;
      const bool is_brace =
          c == '{' && (rest.empty() || std::isdigit(static_cast<unsigned char>(rest[0])) == 0);
      pattern.text += c == '$' ? "\\z" : is_brace ? "\\{" : std::string(1, c);
    }
  }
  return pattern;
}

Sql refused(Emitter& emitter, const Call& call, const Sql& literal, std::string_view why = "") {
  return emitter.refuse(call.node, cat("The pattern ", literal.text), why);
}

constexpr std::string_view kEmptyMatches = "it can match nothing, which the engines treat differently";

struct Specifier {
  std::string_view name, printed, read;
};

constexpr std::array kSpecifiers = {
    Specifier{"Y", "yyyy", "y"},        Specifier{"y", "yy", ""},     Specifier{"m", "MM", "M"},
    Specifier{"-m", "M", "M"},          Specifier{"d", "dd", "d"},    Specifier{"-d", "d", "d"},
    Specifier{"H", "HH", "H"},          Specifier{"-H", "H", "H"},    Specifier{"I", "hh", "h"},
    Specifier{"-I", "h", "h"},          Specifier{"M", "mm", "m"},    Specifier{"-M", "m", "m"},
    Specifier{"S", "ss", "s"},          Specifier{"-S", "s", "s"},    Specifier{"b", "MMM", "MMM"},
    Specifier{"B", "MMMM", "MMMM"},     Specifier{"a", "EEE", ""},    Specifier{"A", "EEEE", ""},
    Specifier{"p", "a", "a"},           Specifier{"j", "DDD", ""},    Specifier{"-j", "D", ""},
    Specifier{"f", "SSSSSS", "SSSSSS"}, Specifier{"g", "SSS", "SSS"},
};

// Takes a run of plain text, which comes quoted for Java, or the name of one specifier.
std::pair<std::string, std::string_view> take_format_part(std::string_view& rest) {
  if (!rest.starts_with('%') || rest.starts_with("%%")) {
    const std::string_view text = rest.substr(0, rest.starts_with('%') ? 1 : rest.find('%'));
    rest.remove_prefix(text.size() + (text == "%" ? 1 : 0));
    const bool is_plain = text.find_first_not_of(" -/:.,%") == std::string_view::npos;
    return {is_plain ? std::string(text) : cat('\'', replace_all(text, "'", "''"), '\''), ""};
  }
  const std::string_view name = rest.substr(1, rest.starts_with("%-") ? 2 : 1);
  rest.remove_prefix(name.size() + 1);
  return {"", name};
}

}  // namespace

// @re2_pattern(pattern, options), and 'whole' or 'separator' for such a use.
Sql re2_pattern(Emitter& emitter, const Call& call) {
  const Sql& given = call.arguments[0];
  const Pattern pattern = pattern_of(emitter, given.value, call.arguments[1].value);
  const std::string_view use = call.arguments.size() > 2 ? std::string_view(call.arguments[2].value) : "";
  if (!pattern.is_understood) return refused(emitter, call, given);
  if (use == "separator" && may_match_nothing(given.value))
    return refused(emitter, call, given, kEmptyMatches);
  return emitter.string_literal(use == "whole" ? cat("\\A(?:", pattern.text, ")\\z") : pattern.text);
}

// @re2_extract(text, pattern, group, options)
Sql re2_extract(Emitter& emitter, const Call& call) {
  const Pattern pattern = pattern_of(emitter, call.arguments[1].value, call.arguments[3].value);
  if (!pattern.is_understood) return refused(emitter, call, call.arguments[1]);
  const bool has_group = std::stoul(call.arguments[2].value) <= pattern.groups;
  return emitter.expand(has_group ? "regexp_extract($1, $2, @word($3))" : "left($1, 0)", call,
                        {call.arguments[0], emitter.string_literal(pattern.text), call.arguments[2]});
}

// @re2_replace(text, pattern, replacement, options)
Sql re2_replace(Emitter& emitter, const Call& call) {
  const Sql& given = call.arguments[1];
  Pattern pattern = pattern_of(emitter, given.value, call.arguments[3].value);
  const bool is_global = contains(call.arguments[3].value, "g");
  // Spark replaces every match, so a single one is tied to the start of the text.
  std::string replacement = is_global ? "" : "$1";
  const std::string_view written = call.arguments[2].value;
  for (size_t at = 0; at < written.size(); ++at) {
    const bool is_group = written[at] == '\\' && at + 1 < written.size() &&
                          std::isdigit(static_cast<unsigned char>(written[at + 1])) != 0;
    if (is_group) {
      const auto group = static_cast<size_t>(written[++at] - '0');
      pattern.is_understood = pattern.is_understood && group <= pattern.groups;
      append(replacement, '$', group + (is_global ? 0 : 2));
      continue;
    }
    if (written[at] == '\\')
      pattern.is_understood = pattern.is_understood && written.substr(++at).starts_with('\\');
    if (at < written.size())
      append(replacement, contains("\\$0123456789", written.substr(at, 1)) ? "\\" : "", written[at]);
  }
  if (!pattern.is_understood) return refused(emitter, call, given);
  if (is_global && !written.empty() && may_match_nothing(given.value))
    return refused(emitter, call, given, kEmptyMatches);
  if (!is_global) pattern.text = cat("\\A((?s:.*?))(", pattern.text, ")");
  return emitter.expand(
      "regexp_replace($1, $2, $3)", call,
      {call.arguments[0], emitter.string_literal(pattern.text), emitter.string_literal(replacement)});
}

Sql strftime_in_java(Emitter& emitter, const Call& call) {
  const Sql& moment = call.arguments[0];
  Fragments parts;
  std::string format;
  const auto flush = [&] {
    if (!format.empty())
      parts.push_back(emitter.expand("date_format($1, $2)", call,
                                     {moment, emitter.string_literal(std::exchange(format, ""))}));
  };
  for (std::string_view rest = call.arguments[1].value; !rest.empty();) {
    const auto [text, name] = take_format_part(rest);
    const auto* found = std::ranges::find(kSpecifiers, name, &Specifier::name);
    const std::string_view own = name == "G"   ? "lpad(extract(YEAROFWEEK FROM $1), 4, '0')"
                                 : name == "V" ? "lpad(weekofyear($1), 2, '0')"
                                 : name == "u" ? "string(weekday($1) + 1)"
                                 : name == "w" ? "string(dayofweek($1) - 1)"
                                               : "";
    if (text.empty() && found == kSpecifiers.end() && own.empty())
      return refused(emitter, call, call.arguments[1]);
    const std::string_view next = found != kSpecifiers.end() ? found->printed : std::string_view(text);
    // Two runs of one letter would read as one.
    if (!own.empty() || format.ends_with(next[0])) flush();
    own.empty() ? void(format += next) : parts.push_back(emitter.expand(own, call, {moment}));
  }
  flush();
  return parts.empty() ? refused(emitter, call, call.arguments[1])
                       : emitter.expand("@each(' || ', $_, $*)", call, std::move(parts));
}

// Java's missing year is 1970 and DuckDB's 1900, so the format must have one.
Sql strptime_in_java(Emitter& emitter, const Call& call) {
  const std::string& given = call.arguments[0].value;
  std::string format;
  bool follows_field = false;
  for (std::string_view rest = given; !rest.empty();) {
    const auto [text, name] = take_format_part(rest);
    const auto* found = std::ranges::find(kSpecifiers, name, &Specifier::name);
    if (!contains(given, "%Y") || (text.empty() && (found == kSpecifiers.end() || found->read.empty())))
      return refused(emitter, call, call.arguments[0]);
    // Numbers that touch have all their digits.
    format += !text.empty()                            ? std::string_view(text)
              : follows_field || rest.starts_with('%') ? found->printed
                                                       : found->read;
    follows_field = text.empty();
  }
  return emitter.string_literal(format);
}

// The list of an aggregate's argument, NULLs too, in the order that the call asks for.
Sql gathered(Emitter& emitter, const Call& call) {
  Modifiers plain = call.modifiers != nullptr ? *call.modifiers : Modifiers();
  Fragments values = {call.arguments[0]};
  std::string fields = "$1 AS v";
  std::string order;
  if (plain.keys.size() > 8) return emitter.refuse(call.node, "An aggregate with so many sort keys");
  for (const auto& [key, direction] : plain.keys) {
    values.push_back(key);
    const std::string name = cat('k', values.size() - 1);
    append(fields, ", $", values.size(), " AS ", name);
    const int sign = contains(direction, "DESC") ? -1 : 1;
    const int null = contains(direction, "FIRST") ? -1 : contains(direction, "LAST") ? 1 : -sign;
    append(order, " WHEN NOT _a.", name, " <=> _b.", name, " THEN CASE WHEN _a.", name, " IS NULL THEN ",
           null, " WHEN _b.", name, " IS NULL THEN ", -null, " WHEN _a.", name, " < _b.", name, " THEN ",
           -sign, " ELSE ", sign, " END");
  }
  plain.order.clear();
  plain.sorts_arguments = false;
  Call own = call;
  own.modifiers = &plain;
  const std::string rows = cat("#collect_list(struct(", fields, "))");
  return emitter.expand(order.empty()
                            ? cat(rows, ".v")
                            : cat("array_sort(", rows, ", (_a, _b) -> CASE", order, " ELSE 0 END).v"),
                        own, std::move(values));
}

// Past 38 digits, Spark gives up decimals where DuckDB keeps them.
Sql keeping_scale(Emitter& emitter, const Call& call) {
  const Sql& value = call.arguments[0];
  const bool is_cut = value.held.is(TypeKind::kDecimal) && value.held.scale < call.type.scale;
  return is_cut ? emitter.refuse(call.node, "This arithmetic", "the target would round it") : value;
}

}  // namespace plait::sql
