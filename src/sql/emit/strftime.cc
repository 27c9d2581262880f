#include <algorithm>

#include "sql/emit/code_rules.h"

// The % formats of dates and times, as GoogleSQL reads them. The helpers are those of in/bigquery_dates.txt.
namespace plait::sql {
namespace {

// Each is an element without its %, or else one character after a quote.
Strings elements_of(std::string_view format) {
  static constexpr std::pair<char, std::string_view> kShorthands[] = {{'c', "%a %b %e %H:%M:%S %Y"},
                                                                      {'D', "%m/%d/%y"},
                                                                      {'x', "%m/%d/%y"},
                                                                      {'F', "%Y-%m-%d"},
                                                                      {'T', "%H:%M:%S"},
                                                                      {'X', "%H:%M:%S"},
                                                                      {'r', "%I:%M:%S %p"},
                                                                      {'R', "%H:%M"},
                                                                      {'h', "%b"},
                                                                      {'n', "\n"},
                                                                      {'t', "\t"}};
  Strings elements;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' || format.substr(at).starts_with("%%")) {
      elements.push_back(cat('\'', format[at]));
      at += format[at] == '%' ? 1 : 0;
      continue;
    }
    const size_t end = std::min(format.find_first_not_of("E-*0123456789", at + 1), format.size());
    const std::string_view name = format.substr(at + 1, end - at);
    const auto* shorthand = std::ranges::find(kShorthands, name.size() == 1 ? name[0] : '\0',
                                              &std::pair<char, std::string_view>::first);
    if (shorthand != std::end(kShorthands)) {
      std::ranges::move(elements_of(shorthand->second), std::back_inserter(elements));
    } else {
      elements.emplace_back(name);
    }
    at = end;
  }
  return elements;
}

bool is_among(std::string_view element, std::string_view names) {
  return contains(names, cat(' ', element, ' '));
}

// The digits of %E3S, or -1.
int fraction_digits(std::string_view element) {
  return element.size() == 3 && element[0] == 'E' && element[2] == 'S' && element[1] >= '0' &&
                 element[1] <= '9'
             ? element[1] - '0'
             : -1;
}

bool suits(std::string_view element, TypeKind kind) {
  if (element.starts_with('\'') || kind == TypeKind::kTimestampTz) return true;
  if (is_among(element, " z Ez Z s ")) return false;
  const bool is_of_clock = element.ends_with('S') || is_among(element, " H I k l M p P -H -I -M ");
  return kind == TypeKind::kTimestamp || is_of_clock == (kind == TypeKind::kTime);
}

// $1 is the wall time, and $2 the instant. Empty for what is not known.
std::string computed_element(std::string_view element) {
  static constexpr std::pair<std::string_view, std::string_view> kComputed[] = {
      {"e", "printf('%2d', day($1))"},
      {"k", "printf('%2d', hour($1))"},
      {"l", "printf('%2d', (hour($1) + 11) % 12 + 1)"},
      {"P", "lower(strftime($1, '%p'))"},
      {"C", "printf('%02d', year($1) // 100)"},
      {"G", "CAST(isoyear($1) AS VARCHAR)"},
      {"g", "printf('%02d', isoyear($1) % 100)"},
      {"J", "printf('%03d', weekofyear($1) * 7 + isodow($1) - 7)"},
      {"Q", "CAST(quarter($1) AS VARCHAR)"},
      {"E*S", "rtrim(rtrim(strftime($1, '%S.%f'), '0'), '.')"},
      {"s", "CAST(@unix_seconds($2) AS VARCHAR)"},
      {"Ez", "@offset_text($1, $2)"},
      {"z", "replace(@offset_text($1, $2), ':', '')"},
      {"Z",
       R"('UTC' || replace(regexp_replace(@offset_text($1, $2), '^.00:00|(.)0?(\d+):00', '\1\2'), ':', ''))"}};
  for (const auto& [name, body] : kComputed) {
    if (name == element) return std::string(body);
  }
  const int digits = fraction_digits(element);
  return digits < 0 ? "" : cat("left(strftime($1, '%S.%f000'), ", digits == 0 ? 2 : digits + 3, ")");
}

struct Reading {
  std::string_view element, field, pattern;
  std::string_view shorter;  // Also taken, where no digit follows.
};

constexpr std::string_view kMonths =
    "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:"
    "ober)?|"
    "nov(?:ember)?|dec(?:ember)?)";
constexpr Reading kReadings[] = {
    {" Y ", "year", R"(\d{4})", R"(\d{1,3})"},
    {" E4Y ", "year", R"(\d{4})", R"(\d{4})"},
    {" y ", "yy", R"(\d\d)", R"(\d)"},
    {" C ", "century", R"(\d\d)", R"(\d)"},
    {" m ", "month", R"(\d\d)", R"(\d)"},
    {" b B ", "name", kMonths},
    {" d e ", "day", R"(\d\d)", R"( ?\d)"},
    {" j ", "ddd", R"(\d{3})", R"(\d\d?)"},
    {" U ", "sunday_week", R"([0-4]\d|5[0-3])", R"(\d)"},
    {" W ", "monday_week", R"([0-4]\d|5[0-3])", R"(\d)"},
    {" V ", "iso_week", R"([0-4]\d|5[0-3])", R"(\d)"},
    {" G ", "iso_year", R"(\d{4})", R"(\d{1,3})"},
    {" u ", "dow", "[1-7]", "[1-7]"},
    {" w ", "dow", "[0-6]", "[0-6]"},
    {" a A ", "weekday",
     "(?i:(?:sun|mon|fri)(?:day)?|tue(?:sday)?|wed(?:nesday)?|thu(?:rsday)?|sat(?:urday)?)"},
    {" H k ", "hour", R"([01]\d|2[0-3])", R"( ?\d)"},
    {" I l ", "hh", R"(0[1-9]|1[0-2])", " ?[1-9]"},
    {" p P ", "half", "[AaPp][Mm]"},
    {" M ", "minute", R"([0-5]\d)", R"(\d)"},
    {" S ", "second", R"([0-5]\d|60)", R"(\d)"},
    {" z Ez ", "zone", R"([+-]\d\d?(?::?\d\d)?|[Zz])"},
    {" Z ", "zone", R"(\S+)"},
    {" s ", "epoch", R"(-?\d+)"},
};

const Reading* reading_of(std::string_view element) {
  const bool has_fraction = element == "E*S" || fraction_digits(element) >= 0;
  const auto* found = std::ranges::find_if(
      kReadings, [&](const Reading& each) { return is_among(has_fraction ? "S" : element, each.element); });
  return found != std::end(kReadings) ? found : nullptr;
}

bool is_space(std::string_view element) { return is_among(element, " '  '\n '\t "); }

// A pattern with one group for each of `fields`. A number takes all the digits that it can, so where another
// follows, a short one must end.
std::string reading_pattern(const Strings& elements, Strings& fields) {
  std::string pattern = R"(\s*)";
  for (auto at = elements.begin(); at != elements.end(); ++at) {
    const Reading* reading = reading_of(*at);
    if (reading == nullptr) {
      append(pattern, contains(R"(\.+*?()|[]{}^$)", at->substr(1)) ? "\\" : "",
             is_space(*at) ? R"(\s*)" : at->substr(1));
      continue;
    }
    const auto next = std::find_if_not(at + 1, elements.end(), is_space);
    const Reading* following = next != elements.end() ? reading_of(*next) : nullptr;
    append(pattern, '(', reading->pattern, reading->shorter.empty() ? "" : "|", reading->shorter,
           !reading->shorter.empty() && following != nullptr && !following->shorter.empty() ? R"(\b)" : "",
           ')');
    fields.emplace_back(reading->field);
    if (*at != "E*S" && fraction_digits(*at) < 1) continue;
    append(pattern, R"((?:\.(\d)", *at == "E*S" ? "+" : cat("{1,", fraction_digits(*at), '}'), "))?");
    fields.emplace_back("fraction");
  }
  return pattern + R"(\s*)";
}

// The parts of a value, from the fields of the struct $1.
class ParsedFields {
 public:
  explicit ParsedFields(const Strings& fields) : fields_(fields) {}

  bool has(std::string_view field) const { return includes(fields_, std::string(field)); }
  static std::string text(std::string_view field) { return cat("struct_extract($1, '", field, "')"); }
  std::string number(std::string_view field, std::string_view otherwise = "0") const {
    return has(field) ? cat("CAST(", text(field), " AS INTEGER)") : std::string(otherwise);
  }

  std::string date() const {
    const std::string year = has("century") ? cat(number("century"), " * 100 + ", number("yy"))
                             : has("yy")    ? cat('(', number("yy"), " + 31) % 100 + 1969")
                                            : number("year", "1970");
    if (has("iso_year"))
      return cat("@day_of_iso_week(", number("iso_year"), ", ", number("iso_week", "1"), ", ",
                 number("dow", "1"), ")");
    if (has("sunday_week") || has("monday_week")) {
      const std::string_view first = has("monday_week") ? "1" : "0";
      return cat("@day_of_week(", year, ", ", number("monday_week", number("sunday_week")), ", ",
                 number("dow", first), ", ", first, ")");
    }
    if (has("ddd")) return cat("@day_of_year(", year, ", ", number("ddd"), ")");
    const std::string month =
        has("name")
            ? cat("strpos('  janfebmaraprmayjunjulaugsepoctnovdec', lower(left(", text("name"), ", 3))) // 3")
            : number("month", "1");
    return cat("make_date(", year, ", ", month, ", ", number("day", "1"), ")");
  }

  // A leap second is the start of the next minute.
  std::string time_of_day() const {
    const std::string hour = !has("hh") ? number("hour")
                             : has("half")
                                 ? cat(number("hh"), " % 12 + 12 * strpos(lower(", text("half"), "), 'p')")
                                 : cat(number("hh"), " % 12");
    return cat("to_hours(", hour, ") + to_minutes(", number("minute"), ") + to_microseconds(",
               number("second"), " * 1000000",
               has("fraction") ? cat(" + CAST(rpad(", text("fraction"), ", 6, '0') AS INTEGER) * CAST(",
                                     number("second"), " < 60 AS INTEGER)")
                               : "",
               ")");
  }

  bool has_any(std::initializer_list<std::string_view> some) const {
    return std::ranges::any_of(some, [&](std::string_view field) { return has(field); });
  }

  bool is_ambiguous() const {
    const int weeks = has("sunday_week") + has("monday_week") + has("iso_year");
    if (weeks > 1 || (weeks == 1 && has_any({"month", "name", "day", "ddd", "weekday"})) ||
        (has("iso_year") ? has_any({"year", "yy", "century"}) : has("iso_week")))
      return true;
    return std::ranges::any_of(
               fields_, [&](const std::string& field) { return std::ranges::count(fields_, field) > 1; }) ||
           (has("year") && (has("yy") || has("century"))) || (has("month") && has("name")) ||
           (has("hour") && has("hh")) || (has("ddd") && (has("month") || has("name") || has("day"))) ||
           (has("epoch") && fields_.size() > 1);
  }

 private:
  const Strings& fields_;
};

}  // namespace

// Its arguments are the format, a date, time or wall time, and for a timestamp its instant.
Sql strftime_text(Emitter& emitter, const Call& call) {
  const TypeKind kind = call.arguments.size() > 2 ? TypeKind::kTimestampTz : call.arguments[1].type.kind;
  Strings parts;
  std::string run;
  bool starts_with_year = false;
  const auto end_run = [&] {
    const std::string body = cat("strftime($1, ", emitter.string_literal(run).text, ")");
    if (!run.empty()) parts.push_back(starts_with_year ? cat("ltrim(", body, ", '0')") : body);
    run.clear();
    starts_with_year = false;
  };
  for (const std::string& element : elements_of(call.arguments[0].value)) {
    const bool is_shared =
        element.starts_with('\'') ||
        is_among(element, " Y E4Y a A b B d H I j m M p S u U V w W y -d -m -H -I -M -S -j -y ");
    if (!suits(element, kind) || (!is_shared && computed_element(element).empty()))
      return emitter.refuse(call.node, cat("The format element %", element));
    if (!is_shared || element == "Y") end_run();
    starts_with_year = starts_with_year || element == "Y";
    if (!is_shared) {
      parts.push_back(computed_element(element));
    } else {
      run += element == "'%"      ? "%%"
             : element == "E4Y"   ? "%Y"
             : element[0] == '\'' ? element.substr(1)
                                  : cat('%', element);
    }
  }
  end_run();
  Fragments values(call.arguments.begin() + 1, call.arguments.end());
  if (kind == TypeKind::kTime) values = {emitter.expand("DATE '1970-01-01' + $1", call, values)};
  return emitter.expand(parts.empty() ? "left(CAST($1 AS VARCHAR), 0)" : join(parts, " || "), call,
                        std::move(values));
}

// Its arguments are the format, the text, and for a timestamp the zone.
Sql strptime_value(Emitter& emitter, const Call& call) {
  const Strings elements = elements_of(call.arguments[0].value);
  for (const std::string& element : elements) {
    if (!element.starts_with('\'') && (reading_of(element) == nullptr || !suits(element, call.type.kind)))
      return emitter.refuse(call.node, cat("The format element %", element));
  }
  Strings fields;
  const Sql pattern = emitter.string_literal(cat('^', reading_pattern(elements, fields), '$'));
  const ParsedFields parts(fields);
  if (fields.empty() || parts.is_ambiguous())
    return emitter.refuse(call.node, "A format that gives a part twice, or none,");
  Fragments values = {
      emitter.expand(cat("regexp_extract(@written_as($1, $2, 'The text does not fit its format'), $2, ['",
                         join(fields, "', '"), "'])"),
                     call, {call.arguments[1], pattern})};
  const std::string wall = cat(parts.date(), " + ", parts.time_of_day());
  if (call.type.is(TypeKind::kDate))
    return emitter.expand(cat("@in_range(@as(", parts.date(), ", DATE))"), call, values);
  if (call.type.is(TypeKind::kTime))
    return emitter.expand(cat("TIME '00:00:00' + ", parts.time_of_day()), call, values);
  if (call.type.is(TypeKind::kTimestamp))
    return emitter.expand(cat("@in_range(@as(", wall, ", TIMESTAMP))"), call, values);
  values.push_back(call.arguments[2]);
  if (parts.has("epoch"))
    return emitter.expand(cat("@timestamp_seconds(CAST(", ParsedFields::text("epoch"), " AS BIGINT))"), call,
                          values);
  return emitter.expand(
      cat("@in_range(@instant_of(@as(", wall, ", TIMESTAMP), ",
          parts.has("zone") ? cat("regexp_replace(", ParsedFields::text("zone"), ", '^[Zz]$', 'UTC')") : "$2",
          "))"),
      call, values);
}

}  // namespace plait::sql
