#include "run/calendar.h"

#include <cctz/civil_time.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "run/run.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr int64_t kSecond = 1'000'000;
constexpr int64_t kHour = 3600 * kSecond;
constexpr int64_t kDay = 24 * kHour;
constexpr cctz::civil_day kEpoch(1970, 1, 1);

Instant floor_to_multiple(Instant instant, int64_t unit) {
  return instant - (((instant % unit) + unit) % unit);
}
cctz::civil_day day_of(Instant instant) { return kEpoch + (floor_to_multiple(instant, kDay) / kDay); }
Instant start_of(cctz::civil_day day) { return (day - kEpoch) * kDay; }

Instant shift_by_months(int64_t count, Instant instant) {
  const cctz::civil_day day = day_of(instant);
  const cctz::civil_month month = cctz::civil_month(day) + count;
  const cctz::civil_day last = cctz::civil_day(month + 1) - 1;
  return start_of(std::min(cctz::civil_day(month) + (day.day() - 1), last)) + (instant - start_of(day));
}

std::optional<Window> parse_relative_window(std::string_view text, Instant now) {
  const Strings words = split(to_lower(trim(text)), ' ');
  if (words.size() != 2) return std::nullopt;
  const std::string& digits = words[0];
  std::string_view unit = words[1];
  if (unit.ends_with('s')) unit.remove_suffix(1);
  const std::optional<Grain> grain = parse_grain(unit);
  uint16_t count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (!grain || error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return Window{shift_by(*grain, -int64_t{count}, now), now};
}

std::optional<Window> parse_fixed_window(std::string_view text) {
  const Value bounds = parse_yaml(text);
  const std::optional<Instant> start = read_instant(bounds["start"]);
  const std::optional<Instant> end = read_instant(bounds["end"]);
  if (!start || !end) return std::nullopt;
  return Window{*start, *end};
}

}  // namespace

std::optional<Grain> parse_grain(std::string_view name) {
  if (name == "hour") return Grain::kHour;
  if (name == "day") return Grain::kDay;
  if (name == "month") return Grain::kMonth;
  if (name == "year") return Grain::kYear;
  return std::nullopt;
}

Instant floor_to(Grain grain, Instant instant) {
  if (grain == Grain::kHour) return floor_to_multiple(instant, kHour);
  if (grain == Grain::kDay) return floor_to_multiple(instant, kDay);
  if (grain == Grain::kMonth) return start_of(cctz::civil_month(day_of(instant)));
  return start_of(cctz::civil_year(day_of(instant)));
}

Instant ceil_to(Grain grain, Instant instant) {
  const Instant floor = floor_to(grain, instant);
  return floor == instant ? floor : shift_by(grain, 1, floor);
}

Instant shift_by(Grain grain, int64_t count, Instant instant) {
  if (grain == Grain::kHour) return instant + (count * kHour);
  if (grain == Grain::kDay) return instant + (count * kDay);
  return shift_by_months(grain == Grain::kYear ? count * 12 : count, instant);
}

std::vector<Window> split_by(Grain grain, Window span) {
  const Instant first = floor_to(grain, span.start);
  std::vector<Window> windows = {{first, shift_by(grain, 1, first)}};
  while (windows.back().end < span.end) {
    const Instant start = windows.back().end;
    windows.push_back({start, shift_by(grain, 1, start)});
  }
  return windows;
}

std::string grain_label(Grain grain, Instant instant) {
  constexpr std::array<size_t, 4> kLengths = {13, 10, 7, 4};
  return format_instant(instant).substr(0, kLengths.at(static_cast<size_t>(grain)));
}

std::string iso_format(Instant instant) { return replace_all(make_utc_datetime(instant).str(), " ", "T"); }

std::optional<Instant> read_instant(const Value& value) {
  if (!value.is_string()) return instant_of(value);
  const std::optional<Value> parsed = parse_datetime(value.as_string());
  return parsed ? instant_of(*parsed) : std::nullopt;
}

Window parse_sample_window(std::string_view text, Instant now) {
  const std::optional<Window> window =
      trim(text).starts_with('{') ? parse_fixed_window(text) : parse_relative_window(text, now);
  if (!window) {
    throw Error(ErrorKind::kUsage,
                cat("--sample takes a count of hours, days, months or years, such as '3 days', or "
                    "\"{'start': '2024-07-01', 'end': '2024-07-08'}\"; got '",
                    text, "'."));
  }
  return *window;
}

}  // namespace plait
