#include <algorithm>
#include <array>
#include <ranges>

#include "sql/emit/java_rules.h"

// The date patterns of Java's DateTimeFormatter, in English and in UTC.
namespace plait::sql {
namespace {

// A run of one letter, or plain text.
struct Run {
  bool is_field = false;
  std::string text;
};

using Runs = std::vector<Run>;

constexpr size_t kMostReadings = 16;

struct Letters {
  std::string_view letters;
  std::string_view format;        // For strftime and strptime.
  std::string_view shape = {};    // Of the text that is read. Empty where the field is only printed.
  std::string_view printed = {};  // SQL, where strftime has no format.
};

constexpr std::string_view kZone = R"((?:Z|[+-]\d\d:\d\d))";

constexpr std::array kFields = {
    Letters{"y", "", R"(\d{1,4})", "year($1)"},
    Letters{"yy", "%y", R"(\d\d)"},
    Letters{"yyyy", "%Y", R"(\d{4})"},
    Letters{"M", "%-m", R"(\d\d?)"},
    Letters{"MM", "%m", R"(\d\d)"},
    Letters{"MMM", "%b", "[A-Za-z]{3}"},
    Letters{"MMMM", "%B", "[A-Za-z]{3,9}"},
    Letters{"d", "%-d", R"(\d\d?)"},
    Letters{"dd", "%d", R"(\d\d)"},
    Letters{"D", "%-j"},
    Letters{"DD", "", "", "printf('%02d', dayofyear($1))"},
    Letters{"DDD", "%j"},
    Letters{"F", "", "", "(day($1) - 1) % 7 + 1"},
    Letters{"H", "%-H", R"(\d\d?)"},
    Letters{"HH", "%H", R"(\d\d)"},
    Letters{"h", "%-I", R"(\d\d?)"},
    Letters{"hh", "%I", R"(\d\d)"},
    Letters{"m", "%-M", R"([0-5]?\d)"},
    Letters{"mm", "%M", R"([0-5]\d)"},
    Letters{"s", "%-S", R"([0-5]?\d)"},
    Letters{"ss", "%S", R"([0-5]\d)"},
    Letters{"a", "%p", "[AaPp][Mm]"},
    Letters{"E", "%a"},
    Letters{"EE", "%a"},
    Letters{"EEE", "%a"},
    Letters{"EEEE", "%A"},
    Letters{"X", "Z", R"((?:Z|[+-]\d\d(?:\d\d)?))"},
    Letters{"XX", "Z", R"((?:Z|[+-]\d{4}))"},
    Letters{"XXX", "Z", kZone},
    Letters{"x", "+00"},
    Letters{"xx", "+0000", R"([+-]\d{4})"},
    Letters{"xxx", "+00:00", R"([+-]\d\d:\d\d)"},
    Letters{"Z", "+0000", R"([+-]\d{4})"},
    Letters{"ZZ", "+0000", R"([+-]\d{4})"},
    Letters{"ZZZ", "+0000", R"([+-]\d{4})"},
    Letters{"ZZZZZ", "Z", kZone},
    Letters{"z", "UTC"},
    Letters{"zzz", "UTC"},
    Letters{"VV", "UTC"},
    Letters{"Q", "", "", "quarter($1)"},
    Letters{"QQ", "", "", "'0' || quarter($1)"},
    Letters{"QQQ", "", "", "'Q' || quarter($1)"},
    Letters{"QQQQ", "", "", "['1st', '2nd', '3rd', '4th'][quarter($1)] || ' quarter'"},
    Letters{"K", "", "", "hour($1) % 12"},
    Letters{"KK", "", "", "printf('%02d', hour($1) % 12)"},
    Letters{"k", "", "", "(hour($1) + 23) % 24 + 1"},
    Letters{"kk", "", "", "printf('%02d', (hour($1) + 23) % 24 + 1)"},
};

// The brackets of optional sections, and reserved signs, come as fields.
Runs runs_of(const Emitter& emitter, std::string_view pattern) {
  const bool is_joda = emitter.step().rules.has("joda_patterns"_w);
  Runs runs;
  bool is_quoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    const bool is_doubled = c == '\'' && pattern.substr(at + 1).starts_with('\'');
    if (c == '\'' && !is_doubled) {
      is_quoted = !is_quoted;
    } else if (is_quoted ||
               !(((c | 32) >= 'a' && (c | 32) <= 'z') || contains("[]{}#", pattern.substr(at, 1)))) {
      runs.push_back({false, std::string(1, c)});
      at += is_doubled ? 1 : 0;
    } else {
      const size_t end =
          c == '[' || c == ']' ? at + 1 : std::min(pattern.find_first_not_of(c, at), pattern.size());
      runs.push_back({true, std::string(end - at, c == 'L'              ? 'M'
                                                  : c == 'q'            ? 'Q'
                                                  : c == 'Y' && is_joda ? 'y'
                                                                        : c)});
      at = end - 1;
    }
  }
  if (is_quoted) runs.push_back({true, "'"});
  return runs;
}

const Letters* field_of(const Run& run) {
  const auto* found = std::ranges::find(kFields, run.text, &Letters::letters);
  return found != kFields.end() ? found : nullptr;
}

bool is_fraction(const Run& run) { return run.is_field && run.text[0] == 'S' && run.text.size() <= 9; }

Sql refused(Emitter& emitter, const Call& call, const Run& run) {
  return emitter.refuse(call.node, cat(run.text, " in the pattern ", call.arguments[1].text));
}

// strptime takes more than Java does, so the text's shape is tested first. Gives the shape and the value.
std::pair<Sql, Sql> reading_of(Emitter& emitter, const Call& call, const Runs& runs) {
  std::string format;
  std::string shape;
  std::string seen;
  for (const Run& run : runs) {
    if (!run.is_field) {
      const char c = run.text[0];
      format += c == '%' ? "%%" : run.text;
      append(shape, std::ispunct(static_cast<unsigned char>(c)) != 0 ? "\\" : "", c);
      continue;
    }
    const Letters* field = field_of(run);
    const bool is_zone = contains("XxZ", run.text.substr(0, 1));
    const bool is_known = is_fraction(run) || (field != nullptr && !field->shape.empty());
    if (!is_known || contains(seen, run.text.substr(0, 1)) || (is_zone && &run != &runs.back()))
      return {{}, refused(emitter, call, run)};
    seen += is_zone ? 'X' : run.text[0];
    format += is_fraction(run) ? "%f" : is_zone ? "%z" : run.text == "y" ? "%Y" : field->format;
    shape += is_fraction(run) ? cat("\\d{1,", run.text.size(), "}") : std::string(field->shape);
  }
  if (contains(seen, "a") && !contains(seen, "h")) return {{}, refused(emitter, call, {true, "a"})};
  std::string text = contains(seen, "X") ? "regexp_replace($1, 'Z$', '+00')" : "$1";
  if (contains(call.arguments[1].value, "SSSSSSS"))
    text = cat("regexp_replace(", text, R"(, '(\.\d{6})\d+', '\1'))");
  const auto assume = [&](std::string_view value, std::string_view as) {
    text = cat("'", value, "|' || ", text);
    format = cat(as, '|', format);
  };
  if (!contains(seen, "y")) assume("1970", "%Y");
  if (contains(seen, "h") && !contains(seen, "a")) assume("AM", "%p");
  std::string value = cat("@as(strptime(", text, ", $2), TIMESTAMP)");
  if (contains(format, "%y"))
    value = cat(value, " + to_years(CASE WHEN year(", value, ") < 2000 THEN 100 ELSE 0 END)");
  return {emitter.string_literal(shape),
          emitter.expand(value, call, {call.arguments[0], emitter.string_literal(format)})};
}

// The pattern from `at` to its end or the section's, with and without each optional section. Empty for too
// many.
std::vector<Runs> readings_of(const Runs& runs, size_t& at, size_t depth = 0) {
  std::vector<Runs> readings(1);
  while (at < runs.size() && !(runs[at].is_field && runs[at].text == "]")) {
    const Run& run = runs[at++];
    if (!run.is_field || run.text != "[") {
      for (Runs& reading : readings) reading.push_back(run);
      continue;
    }
    std::vector<Runs> sections =
        depth < kMostReadings ? readings_of(runs, at, depth + 1) : std::vector<Runs>();
    ++at;
    if (sections.empty() || readings.size() * (sections.size() + 1) > kMostReadings) return {};
    sections.emplace_back();
    for (const Runs& start : std::exchange(readings, {})) {
      for (const Runs& section : sections)
        std::ranges::copy(section, std::back_inserter(readings.emplace_back(start)));
    }
  }
  return readings;
}

}  // namespace

Sql java_print_time(Emitter& emitter, const Call& call) {
  const Sql& moment = call.arguments[0];
  Fragments parts;
  std::string format;
  const auto flush = [&] {
    const std::string_view body = contains(format, "%Y") || contains(format, "%y")
                                      ? "strftime(@four_digit_year($1), $2)"
                                      : "strftime($1, $2)";
    if (!format.empty())
      parts.push_back(
          emitter.expand(body, call, {moment, emitter.string_literal(std::exchange(format, ""))}));
  };
  const auto add = [&](std::string_view body) {
    flush();
    parts.push_back(emitter.expand(cat("@as(", body, ", VARCHAR)"), call, {moment}));
  };
  for (const Run& run : runs_of(emitter, call.arguments[1].value)) {
    const Letters* field = field_of(run);
    const size_t digits = run.text.size();
    if (!run.is_field) {
      format += run.text == "%" ? "%%" : run.text;
    } else if (is_fraction(run) && (digits == 3 || digits >= 6)) {
      format += digits == 3 ? "%g" : cat("%f", std::string(digits - 6, '0'));
    } else if (is_fraction(run)) {
      add(cat("left(strftime($1, '%f'), ", digits, ")"));
    } else if (field != nullptr) {
      field->printed.empty() ? void(format += field->format) : add(field->printed);
    } else if (run.text != "[" && run.text != "]") {
      return refused(emitter, call, run);
    }
  }
  flush();
  if (parts.empty()) return emitter.refuse(call.node, "An empty pattern");
  return emitter.expand("@each(' || ', $_, $*)", call, std::move(parts));
}

// Gives the time in UTC.
Sql java_parse_time(Emitter& emitter, const Call& call) {
  const Runs runs = runs_of(emitter, call.arguments[1].value);
  size_t at = 0;
  const std::vector<Runs> readings = readings_of(runs, at);
  if (readings.empty() || at < runs.size()) return refused(emitter, call, {true, "["});
  Sql result = emitter.expand("CASE WHEN $1 IS NOT NULL THEN @fail('The text does not fit the pattern') END",
                              call, call.arguments);
  for (const Runs& reading : std::views::reverse(readings)) {
    const auto [shape, value] = reading_of(emitter, call, reading);
    result = emitter.expand("CASE WHEN regexp_full_match($1, $2) THEN $3 ELSE $4 END", call,
                            {call.arguments[0], shape, value, result});
  }
  return result;
}

}  // namespace plait::sql
