#include "intervals/grain.h"

#include <cctz/civil_time.h>

#include <algorithm>
#include <array>

#include "value/temporal.h"
#include "value/time/calendar.h"

namespace plait {
namespace {

constexpr std::array<std::string_view, 7> kNames{"five_minute", "quarter_hour", "half_hour", "hour",
                                                 "day",         "month",        "year"};
constexpr std::array<int64_t, 7> kLengths{5 * kMinute, 15 * kMinute, 30 * kMinute, kHour,
                                          kDay,        28 * kDay,    365 * kDay};
constexpr cctz::civil_day kEpoch(1970, 1, 1);

cctz::civil_day day_of(Instant instant) { return kEpoch + floor_divide(instant, kDay); }
Instant start_of(cctz::civil_day day) { return (day - kEpoch) * kDay; }

Instant shift_by_months(int64_t count, Instant instant) {
  const cctz::civil_day day = day_of(instant);
  const cctz::civil_month month = cctz::civil_month(day) + count;
  const cctz::civil_day last = cctz::civil_day(month + 1) - 1;
  return start_of(std::min(cctz::civil_day(month) + (day.day() - 1), last)) + (instant - start_of(day));
}

}  // namespace

std::optional<Grain> parse_grain(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Grain>(found - kNames.begin()));
}

std::string_view grain_name(Grain grain) { return kNames.at(static_cast<size_t>(grain)); }

int64_t shortest_length(Grain grain) { return kLengths.at(static_cast<size_t>(grain)); }

Instant floor_to(Grain grain, Instant instant) {
  if (grain <= Grain::kDay) return instant - floor_modulo(instant, shortest_length(grain));
  if (grain == Grain::kMonth) return start_of(cctz::civil_month(day_of(instant)));
  return start_of(cctz::civil_year(day_of(instant)));
}

Instant ceil_to(Grain grain, Instant instant) {
  const Instant floor = floor_to(grain, instant);
  return floor == instant ? floor : shift_by(grain, 1, floor);
}

Instant shift_by(Grain grain, int64_t count, Instant instant) {
  if (grain <= Grain::kDay) return instant + (count * shortest_length(grain));
  return shift_by_months(grain == Grain::kYear ? count * 12 : count, instant);
}

int64_t count_grains(Grain grain, Window span) {
  const Instant start = floor_to(grain, span.start);
  const Instant end = ceil_to(grain, span.end);
  if (grain <= Grain::kDay) return (end - start) / shortest_length(grain);
  const int64_t months = cctz::civil_month(day_of(end)) - cctz::civil_month(day_of(start));
  return grain == Grain::kMonth ? months : months / 12;
}

std::optional<Instant> read_instant(const Value& value) {
  if (!value.is_string()) return instant_of(value);
  const std::optional<Value> parsed = parse_datetime(value.as_string());
  return parsed ? instant_of(*parsed) : std::nullopt;
}

}  // namespace plait
