#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "jinja/python/module.h"
#include "jinja/python/regex.h"
#include "value/operations.h"
#include "value/time/moment.h"

// A format becomes a regular expression, since "%m%d" on "131" needs backtracking.
namespace plait::jinja {
namespace {

constexpr std::string_view kMonths =
    "january|february|march|april|may|june|july|august|september|october|november|december";
constexpr std::string_view kShortMonths = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
constexpr std::string_view kDays = "monday|tuesday|wednesday|thursday|friday|saturday|sunday";
constexpr std::string_view kShortDays = "mon|tue|wed|thu|fri|sat|sun";

// Each directive, after the letters that share its pattern.
constexpr auto kPatterns = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"YG", R"(\d{4})"},
    {"y", R"(\d{2})"},
    {"mI", "1[0-2]|0?[1-9]"},
    {"d", R"(3[01]|[12]\d|[0 ]?[1-9])"},
    {"H", R"(2[0-3]|[01]?\d)"},
    {"M", R"([0-5]?\d)"},
    {"S", R"(6[01]|[0-5]?\d)"},
    {"f", "[0-9]{1,6}"},
    {"j", R"(36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9])"},
    {"UWV", R"(5[0-3]|[0-4]?\d)"},
    {"w", "[0-6]"},
    {"u", "[1-7]"},
    {"z", R"([+-]\d\d:?[0-5]\d(?::?[0-5]\d(?:\.\d{1,6})?)?|(?-i:Z))"},
    {"Z", "utc|gmt"},
    {"p", "am|pm"},
    {"B", kMonths},
    {"b", kShortMonths},
    {"A", kDays},
    {"a", kShortDays},
});

std::string pattern_for(std::string_view format);

std::string pattern_for_directive(char letter) {
  if (letter == '%') return "%";
  if (letter == 'c') return pattern_for("%a %b %d %H:%M:%S %Y");
  if (letter == 'x') return pattern_for("%m/%d/%y");
  if (letter == 'X') return pattern_for("%H:%M:%S");
  for (const auto& [letters, pattern] : kPatterns) {
    if (is_one_of(letter, letters)) return cat("(?P<", letter, ">", pattern, ")");
  }
  throw Error(letter > ' ' ? cat("'%", letter, "' is a bad directive in a date format")
                           : "stray % in a date format");
}

std::string pattern_for(std::string_view format) {
  constexpr std::string_view kSpaces = " \t\n\r\f\v";
  std::string pattern;
  for (Scanner text(format); !text.done();) {
    if (text.take("%")) {
      pattern += pattern_for_directive(text.peek());
      text.take_bytes(1);
    } else {
      pattern += text.take_while(kSpaces).empty() ? escape_for_regex(text.take_bytes(1)) : "\\s+";
    }
  }
  return pattern;
}

int64_t position_among(std::string_view names, std::string_view name) {
  const Strings all = split(names, '|');
  return std::ranges::find(all, to_lower(name.substr(0, 3))) - all.begin();
}

// What the directives matched, by their letters.
class Fields {
 public:
  explicit Fields(Dict texts) : texts_(std::move(texts)) {}

  Value moment() const {
    Scanner fraction(text("f"));
    const int64_t hour =
        has("I") ? (number("I") % 12) + (equals_ignoring_case(text("p"), "pm") ? 12 : 0) : number("H");
    const Civil clock{1970,
                      1,
                      1,
                      hour,
                      number("M"),
                      std::min<int64_t>(number("S"), number("S") == 61 ? 59 : 60),
                      take_microseconds(fraction)};
    return make_moment(Moment::Form::kDatetime, date() + clock.wall(), zone());
  }

 private:
  bool has(std::string_view letter) const { return texts_.contains(letter); }
  std::string_view text(std::string_view letter) const {
    return has(letter) ? texts_[letter].as_string() : "";
  }
  int64_t number(std::string_view letter, int64_t fallback = 0) const {
    return has(letter) ? to_int(texts_[letter]).as_int() : fallback;
  }

  int64_t year() const {
    return has("y") ? number("y") + (number("y") < 69 ? 2000 : 1900) : number("Y", 1900);
  }

  int64_t month() const {
    if (has("B") || has("b")) return position_among(kShortMonths, text(has("B") ? "B" : "b")) + 1;
    return number("m", 1);
  }

  // Monday is 0.
  std::optional<int64_t> weekday() const {
    if (has("A") || has("a")) return position_among(kShortDays, text(has("A") ? "A" : "a"));
    if (has("w") || has("u")) return (number(has("w") ? "w" : "u") + 6) % 7;
    return std::nullopt;
  }

  int64_t date() const {
    const std::optional<int64_t> day = weekday();
    if (has("G") || has("V")) {
      if (!has("G") || !has("V") || !day)
        throw Error("the directives %G and %V need each other and a weekday");
      return IsoWeekDate{number("G"), number("V"), *day + 1}.wall();
    }
    const int64_t new_year = Civil{year()}.wall();
    if (has("j")) return new_year + ((number("j") - 1) * kDay);
    if (!day || (!has("U") && !has("W"))) return Civil{year(), month(), number("d", 1)}.wall();
    const int64_t shift = has("U") ? 1 : 0;  // Its weeks start on Sunday.
    const int64_t first_day = (weekday_of(new_year) + shift) % 7;
    const int64_t week = number(has("U") ? "U" : "W");
    const int64_t week_start = week == 0 ? -first_day : ((7 - first_day) % 7) + ((week - 1) * 7);
    return new_year + ((week_start + ((*day + shift) % 7)) * kDay);
  }

  Value zone() const {
    if (!has("z")) return {};
    const std::optional<Value> midnight = parse_iso(Moment::Form::kTime, cat("00", text("z")));
    if (!midnight) throw Error(cat("'", text("z"), "' is not a valid UTC offset"));
    return make_offset_zone(as_zone(as_moment(*midnight, Moment::Form::kTime).zone).offset(), texts_["Z"]);
  }

  Dict texts_;
};

}  // namespace

Value parse_by_format(std::string_view text, std::string_view format) {
  const RegexRef regex = compile_regex(pattern_for(format), Regex::kIgnoreCase);
  const std::optional<Captures> captures = Matcher(regex, text).find(0, Anchor::kStart);
  if (!captures)
    throw Error(cat("time data ", Value(text).repr(), " does not match format ", Value(format).repr()));
  if ((*captures)[0].end != text.size())
    throw Error(cat("unconverted data remains: ", text.substr((*captures)[0].end)));
  Dict texts;
  for (const auto& [name, group] : regex->group_numbers()) {
    texts.put(name, (*captures)[static_cast<size_t>(group.as_int())].in(text));
  }
  return Fields(std::move(texts)).moment();
}

}  // namespace plait::jinja
