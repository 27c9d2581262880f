#include <algorithm>
#include <array>
#include <charconv>

#include "sql/emit/java_rules.h"

// INTERVAL '1 02:03' DAY TO MINUTE, INTERVAL 1 DAY 2 HOURS and INTERVAL '1 day', and how one is printed.
namespace plait::sql {
namespace {

struct Unit {
  std::string_view name;
  int64_t size;  // In months for the first two, else in microseconds.
};

constexpr size_t kDay = 2;
constexpr size_t kSecond = 5;
constexpr int64_t kMillion = 1'000'000;
constexpr std::array kUnits = {Unit{"year", 12},
                               Unit{"month", 1},
                               Unit{"day", 86'400 * kMillion},
                               Unit{"hour", 3600 * kMillion},
                               Unit{"minute", 60 * kMillion},
                               Unit{"second", kMillion},
                               Unit{"week", 604'800 * kMillion},
                               Unit{"millisecond", 1000},
                               Unit{"microsecond", 1}};

size_t unit_named(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  return static_cast<size_t>(std::ranges::find(kUnits, word, &Unit::name) - kUnits.begin());
}

struct Length {
  int64_t months = 0;
  int64_t micros = 0;

  // False where the digits are not an amount of that unit.
  bool add(std::string_view digits, size_t unit, bool is_negative) {
    const size_t point = unit == kSecond ? std::min(digits.find('.'), digits.size()) : digits.size();
    const std::string fraction =
        cat(digits.substr(std::min(point + 1, digits.size())), "000000").substr(0, 6);
    int64_t whole = 0;
    int64_t part = 0;
    const bool is_read =
        std::from_chars(digits.begin(), digits.begin() + point, whole).ptr == digits.begin() + point &&
        std::from_chars(fraction.data(), fraction.data() + 6, part).ptr == fraction.data() + 6;
    if (!is_read || point == 0 || point > 18 || whole < 0 || whole > (INT64_MAX / 64) / kUnits[unit].size)
      return false;
    (unit < kDay ? months : micros) += (whole * kUnits[unit].size + part) * (is_negative ? -1 : 1);
    return std::abs(months) <= INT32_MAX && std::abs(micros) < INT64_MAX / 2;
  }

  // An amount that has a number for each unit from `first` to `last`.
  bool add_fields(std::string_view amount, size_t first, size_t last) {
    const bool is_negative = amount.starts_with('-');
    if (is_negative || amount.starts_with('+')) amount.remove_prefix(1);
    for (size_t unit = first; unit <= last && last < kUnits.size(); ++unit) {
      const size_t end = unit == last ? amount.size() : amount.find_first_of("- :");
      if (end == std::string_view::npos || !add(amount.substr(0, end), unit, is_negative)) return false;
      if (unit == last) return true;
      amount.remove_prefix(end + 1);
    }
    return false;
  }
};

std::string in_units(int64_t amount, std::initializer_list<size_t> units) {
  const size_t unit =
      *std::ranges::find_if(units, [&](size_t each) { return amount % kUnits[each].size == 0; });
  return cat("INTERVAL '", amount / kUnits[unit].size, "' ", to_upper(kUnits[unit].name));
}

}  // namespace

// The first argument, where the target holds both in months or both in a length of time.
Sql like_interval(Emitter& emitter, const Call& call) {
  const auto has_months = [](const Sql& value) {
    return value.held.has_size() && value.held.size <= static_cast<int>(kDay);
  };
  const bool are_alike =
      call.arguments[0].held.known() && has_months(call.arguments[0]) == has_months(call.arguments[1]);
  return are_alike ? call.arguments[0] : emitter.refuse(call.node, "A mix of months and days");
}

Sql interval_literal(Emitter& emitter, const Call& call) {
  Strings words;
  for (const Sql& argument : call.arguments) words.push_back(to_lower(trim(argument.value)));
  if (words.size() == 1) {
    words = split(words[0], ' ');
    std::erase(words, "");
    std::erase(words, "interval");
  }
  Length length;
  bool is_read = !words.empty();
  if (words.size() == 3) {
    is_read = length.add_fields(words[0], unit_named(words[1]), unit_named(words[2]));
  } else {
    for (size_t i = 0; i < words.size() && is_read; i += 2)
      is_read = i + 1 < words.size() &&
                length.add_fields(words[i], unit_named(words[i + 1]), unit_named(words[i + 1]));
  }
  if (!is_read || (length.months != 0 && length.micros != 0))
    return emitter.refuse(call.node, "This interval");
  return emitter.expand(
      length.months != 0 ? in_units(length.months, {0, 1}) : in_units(length.micros, {2, 3, 4, kSecond, 8}),
      call, {});
}

// As Spark casts one to a string. Its type has the first and last field, counted from 1.
Sql interval_text(Emitter& emitter, const Call& call) {
  const Type type = call.arguments[0].type;
  if (!type.has_size()) return emitter.refuse(call.node, "The text of a calendar interval");
  const auto first = static_cast<size_t>(type.size - 1);
  const auto last = static_cast<size_t>(type.scale - 1);
  std::string body = "'INTERVAL ''' || CASE WHEN $1 < 0 THEN '-' ELSE '' END";
  for (size_t unit = first; unit <= last; ++unit) {
    const std::string_view separator = unit == first ? "" : unit == 1 ? "-" : unit == kDay + 1 ? " " : ":";
    append(body, " || printf('", separator, unit > kDay ? "%02d" : "%d", "', abs($1)",
           unit == first ? "" : cat(" % ", kUnits[unit - 1].size), " // ", kUnits[unit].size, ")");
  }
  if (last == kSecond) body += " || rtrim(rtrim(printf('.%06d', abs($1) % 1000000), '0'), '.')";
  append(body, " || ''' ", to_upper(kUnits[first].name),
         first == last ? "" : cat(" TO ", to_upper(kUnits[last].name)), "'");
  return emitter.expand(body, call, {emitter.expand("@amount($1)", call, call.arguments)});
}

}  // namespace plait::sql
