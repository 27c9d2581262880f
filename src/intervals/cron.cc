#include "intervals/cron.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <charconv>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/time/calendar.h"

namespace plait {
namespace {

constexpr int kLastDayOfMonth = 0;         // The bit for L, among the days.
constexpr int64_t kLongestWait = 8 * 366;  // In days, for a 29 February.
constexpr Instant kSomeDay = 20'000 * kDay;

struct Bounds {
  int least;
  int most;
  std::string_view names = {};  // Three letters each, from `least`.
};

std::optional<int> read_number(std::string_view text, const Bounds& bounds) {
  for (size_t at = 0; at < bounds.names.size(); at += 3) {
    if (bounds.names.substr(at, 3) == text) return bounds.least + static_cast<int>(at / 3);
  }
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool fits = number >= bounds.least && number <= bounds.most;
  return error == std::errc() && end == text.data() + text.size() && fits ? std::optional(number)
                                                                          : std::nullopt;
}

// "*", "5", "1-5", "*/15" or "fri-mon".
bool add_part(std::bitset<64>& field, std::string_view part, const Bounds& bounds) {
  const size_t slash = part.find('/');
  const bool has_step = slash != std::string_view::npos;
  const std::optional<int> step = has_step ? read_number(part.substr(slash + 1), {1, 60}) : 1;
  const std::string_view range = part.substr(0, slash);
  const size_t dash = range.find('-');
  const bool is_all = range == "*" || range == "?";
  const std::optional<int> first = is_all ? bounds.least : read_number(range.substr(0, dash), bounds);
  std::optional<int> last = is_all || has_step ? bounds.most : first;
  if (dash != std::string_view::npos) last = read_number(range.substr(dash + 1), bounds);
  if (!step || !first || !last) return false;
  const int size = bounds.most - bounds.least + 1;
  for (int i = *first; i <= *last + (*last < *first ? size : 0); i += *step)
    field.set(static_cast<size_t>(i > bounds.most ? i - size : i));
  return true;
}

Strings fields_of(std::string_view text) {
  static const StringMap<std::string> kNamed{{"@hourly", "0 * * * *"},   {"@daily", "0 0 * * *"},
                                             {"@midnight", "0 0 * * *"}, {"@weekly", "0 0 * * 0"},
                                             {"@monthly", "0 0 1 * *"},  {"@yearly", "0 0 1 1 *"},
                                             {"@annually", "0 0 1 1 *"}};
  const std::string lower = to_lower(trim(text));
  const auto named = kNamed.find(lower);
  Strings fields = split(named == kNamed.end() ? replace_all(lower, "\t", " ") : named->second, ' ');
  std::erase(fields, "");
  return fields;
}

}  // namespace

Cron::Cron(std::string_view text, std::string_view zone) : zone_(zone) {
  const auto refuse = [&](std::string_view cause) {
    throw Error(ErrorKind::kParsing, cat("The cron '", text, "' ", cause, '.'));
  };
  const Strings fields = fields_of(text);
  if (fields.size() != 5)
    refuse("must have five fields, or be @hourly, @daily, @weekly, @monthly or @yearly");
  const auto read = [&](size_t index, const Bounds& bounds) {
    Field field;
    for (const std::string& part : split(fields[index], ',')) {
      if (index == 2 && part == "l") {
        field.set(kLastDayOfMonth);
      } else if (!add_part(field, part, bounds)) {
        refuse(cat("has '", part, "' where a number from ", bounds.least, " to ", bounds.most, " belongs"));
      }
    }
    return field;
  };
  minutes_ = read(0, {0, 59});
  hours_ = read(1, {0, 23});
  days_ = read(2, {1, 31});
  months_ = read(3, {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"});
  weekdays_ = read(4, {0, 7, "sunmontuewedthufrisat"});
  if (weekdays_[7]) weekdays_.set(0).reset(7);
  either_day_ = (days_ >> 1U).count() < 31 && weekdays_.count() < 7;
  if (!latest_wall(kSomeDay)) refuse("names a day that never comes");
  if (cctz::time_zone loaded; !zone_.empty() && !cctz::load_time_zone(zone_, &loaded))
    refuse(cat("has the unknown time zone '", zone, '\''));
}

bool Cron::has_day(Instant wall) const {
  const Civil date = Civil::at(wall);
  const bool by_date = days_[date.day] || (days_[kLastDayOfMonth] && Civil::at(wall + kDay).day == 1);
  const bool by_weekday = weekdays_[(weekday_of(wall) + 1) % 7];
  return months_[date.month] && (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

std::optional<Instant> Cron::latest_wall(Instant wall) const {
  const Instant today = floor_to(Grain::kDay, wall);
  for (Instant day = today; day > today - (kLongestWait * kDay); day -= kDay) {
    if (!has_day(day)) continue;
    for (int64_t minute = std::min(wall - day, kDay - 1) / kMinute; minute >= 0; --minute) {
      if (!hours_[minute / 60]) {
        minute -= minute % 60;
      } else if (minutes_[minute % 60]) {
        return day + (minute * kMinute);
      }
    }
  }
  return std::nullopt;
}

Instant Cron::latest(Instant instant) const {
  if (zone_.empty()) return latest_wall(instant).value_or(instant);
  using Point = cctz::time_point<cctz::seconds>;
  cctz::time_zone zone;
  cctz::load_time_zone(zone_, &zone);
  const int64_t offset = zone.lookup(Point(cctz::seconds(floor_divide(instant, kSecond)))).offset;
  // Starts an hour late, since the clocks may have been put back since the last tick.
  for (Instant wall = instant + (offset * kSecond) + kHour;; --wall) {
    wall = latest_wall(wall).value_or(wall);
    const Point tick = cctz::convert(cctz::civil_second(1970) + (wall / kSecond), zone);
    if (const Instant found = tick.time_since_epoch().count() * kSecond; found <= instant) return found;
  }
}

std::optional<Grain> Cron::grain() const {
  constexpr int kTicksSampled = 14;
  int64_t shortest = INT64_MAX;
  Instant tick = latest_wall(kSomeDay).value_or(0);
  for (int i = 0; i < kTicksSampled; ++i) {
    const Instant earlier = latest_wall(tick - 1).value_or(0);
    shortest = std::min(shortest, tick - earlier);
    tick = earlier;
  }
  for (int grain = static_cast<int>(Grain::kYear); grain >= 0; --grain) {
    if (shortest_length(static_cast<Grain>(grain)) <= shortest) return static_cast<Grain>(grain);
  }
  return std::nullopt;
}

}  // namespace plait
