#include <algorithm>

#include "sql/emit/code_rules.h"

// DuckDB's formats with a %, beside MySQL's, and beside models such as YYYY-MM-DD.
namespace plait::sql {
namespace {

struct Directive {
  std::string_view letters, model;
  std::string_view pattern;  // What DuckDB reads for it. Empty where the target would read it differently.
};

constexpr Directive kDirectives[] = {{"Y", "YYYY", "[0-9]{4}"},
                                     {"m", "MM", "(0?[1-9]|1[0-2])"},
                                     {"d", "DD", "(0?[1-9]|[12][0-9]|3[01])"},
                                     {"H", "HH24", "[0-9]{1,2}"},
                                     {"M", "MI", "[0-9]{1,2}"},
                                     {"S", "SS", "[0-9]{1,2}"},
                                     {"I", "HH12", "[0-9]{1,2}"},
                                     {"p", "AM", "[AaPp][Mm]"},
                                     {"b", "Mon", "[A-Za-z]{3}"},
                                     {"B", "FMMonth", "[A-Za-z]{3,9}"},
                                     {"f", "US", "[0-9]{6}"},
                                     {"g", "MS", "[0-9]{3}"},
                                     {"y", "YY"},
                                     {"a", "Dy"},
                                     {"A", "FMDay"},
                                     {"j", "DDD"},
                                     {"G", "IYYY"},
                                     {"V", "IW"},
                                     {"u", "ID"},
                                     {"-d", "FMDD"},
                                     {"-m", "FMMM"},
                                     {"-H", "FMHH24"},
                                     {"-I", "FMHH12"},
                                     {"-j", "FMDDD"}};

constexpr std::pair<std::string_view, std::string_view> kMysqlLetters[] = {
    {"%Y", "%Y"},       {"%y", "%y"},         {"%m", "%m"}, {"%c", "%-m"}, {"%d", "%d"}, {"%e", "%-d"},
    {"%b", "%b"},       {"%M", "%B"},         {"%a", "%a"}, {"%W", "%A"},  {"%j", "%j"}, {"%H", "%H"},
    {"%k", "%-H"},      {"%h", "%I"},         {"%I", "%I"}, {"%l", "%-I"}, {"%i", "%M"}, {"%s", "%S"},
    {"%S", "%S"},       {"%p", "%p"},         {"%x", "%G"}, {"%v", "%V"},  {"%%", "%%"}, {"%f", "%g000"},
    {"%T", "%H:%M:%S"}, {"%r", "%I:%M:%S %p"}};

Sql respelled(Emitter& emitter, const Call& call, bool from_mysql) {
  const bool is_read = call.arguments.size() > 1;
  std::string out;
  for (std::string_view rest = call.arguments[0].value; !rest.empty();) {
    const auto* const found = std::ranges::find_if(kMysqlLetters, [&](const auto& each) {
      return rest.starts_with(from_mysql ? each.first : each.second);
    });
    if (rest[0] == '%' && found == std::end(kMysqlLetters))
      return emitter.refuse(call.node, cat("The format ", rest.substr(0, 2)));
    out += rest[0] != '%'                    ? rest.substr(0, 1)
           : !from_mysql                     ? found->first
           : is_read && found->first == "%f" ? "%f"
                                             : found->second;
    rest.remove_prefix(rest[0] != '%' ? 1 : (from_mysql ? found->first : found->second).size());
  }
  return is_read && !contains(out, "%Y") ? emitter.refuse(call.node, "A format without a year of four digits")
                                         : emitter.string_literal(out);
}

// The right side for a field such as %.2f or {:.15g}. Empty for any other.
std::string float_field(std::string_view form) {
  if (form.starts_with("{:") && form.ends_with('}')) form = form.substr(1, form.size() - 2);
  if (form.size() < 4 || form.size() > 5 || form[1] != '.' ||
      form.find_first_not_of("0123456789", 2) != form.size() - 1)
    return "";
  return cat("@float_in_style($1, '", form.back(), "', ", form.substr(2, form.size() - 3), ")");
}

}  // namespace

// Its second argument is 'print', 'parse', or 'check' for the pattern that the text must match.
Sql percents_as_model(Emitter& emitter, const Call& call) {
  const std::string& use = call.arguments[1].value;
  std::string model;
  std::string pattern = "^\\s*";
  for (std::string_view rest = call.arguments[0].value; !rest.empty();) {
    if (rest[0] != '%' || rest.starts_with("%%")) {
      const char c = rest[0];
      const bool is_sign = contains(" -/:.,%|", rest.substr(0, 1));
      const size_t length = rest[0] == '%' ? 2
                            : is_sign      ? 1
                                           : std::min(rest.find_first_of("% -/:.,|"), rest.size());
      const std::string_view text = rest.substr(0, c == '%' ? 1 : length);
      if (text.find_first_of("\"\\^$*+?()[]{}") != std::string_view::npos)
        return emitter.refuse(call.node, cat("The format ", call.arguments[0].text));
      model += is_sign ? std::string(text) : cat('"', text, '"');
      pattern += c == ' ' ? "\\s+" : c == '.' ? "\\." : c == '|' ? "[|]" : text;
      rest.remove_prefix(length);
      continue;
    }
    const auto* const found = std::ranges::find_if(
        kDirectives, [&](const Directive& each) { return rest.substr(1).starts_with(each.letters); });
    if (found == std::end(kDirectives) || (use != "print" && found->pattern.empty()))
      return emitter.refuse(call.node, cat("The format ", rest.substr(0, 2)));
    // Two parts side by side must not read as a third.
    append(model, use == "print" && !model.empty() && model.back() == found->model[0] ? "\"\"" : "",
           found->model);
    pattern += found->pattern;
    rest.remove_prefix(1 + found->letters.size());
  }
  if (use != "print" && !contains(model, "YYYY")) return emitter.refuse(call.node, "A format without a year");
  return emitter.string_literal(use == "check" ? pattern + "\\s*$" : model);
}

// MySQL's letters as DuckDB's, and back. With a second argument, the format is for reading.
Sql mysql_format(Emitter& emitter, const Call& call) { return respelled(emitter, call, true); }

Sql as_mysql_format(Emitter& emitter, const Call& call) { return respelled(emitter, call, false); }

// printf() with %s, %d, %05d and %.2f, and format() with {} and {:.2f}. The last argument is the sign that
// starts a field.
Sql simply_formatted(Emitter& emitter, const Call& call) {
  const bool has_braces = call.arguments.back().value == "{";
  Fragments parts;
  size_t next = 1;
  for (std::string_view rest = call.arguments[0].value; !rest.empty();) {
    const size_t plain = std::min(rest.find_first_of("%{}"), rest.size());
    if (plain > 0) parts.push_back(emitter.string_literal(rest.substr(0, plain)));
    rest.remove_prefix(plain);
    if (rest.empty()) break;
    const size_t last = has_braces ? rest.find('}') : rest.find_first_not_of("0123456789.", 1);
    const std::string_view form = rest.substr(0, std::min(last, rest.size() - 1) + 1);
    const Type type = next + 1 < call.arguments.size() ? call.arguments[next].type : Type();
    const bool is_padded =
        form.starts_with("%0") && form.ends_with('d') && form.size() < 6 && type.is_integer();
    const bool is_whole = (type.is_string() && (form == "%s" || form == "{}")) ||
                          (type.is_integer() && (form == "%d" || form == "{}"));
    if (const std::string body = float_field(form); !body.empty() && type.is_floating()) {
      parts.push_back(emitter.expand(body, call, {call.arguments[next++]}));
      rest.remove_prefix(form.size());
      continue;
    }
    if (!is_padded && !is_whole) return emitter.refuse(call.node, cat("The format ", call.arguments[0].text));
    parts.push_back(emitter.expand(
        is_padded ? cat("@digits($1, ", form.substr(1, form.size() - 2), ")") : "@cast($1, text)", call,
        {call.arguments[next++]}));
    rest.remove_prefix(form.size());
  }
  return emitter.expand(parts.empty() ? "''" : "@each(' || ', $_, $*)", call, parts);
}

}  // namespace plait::sql
