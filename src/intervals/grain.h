#pragma once

#include <optional>

#include "base/clock.h"
#include "value/value.h"

// The units that time is cut into, in UTC.
namespace plait {

// From `start` up to, but without, `end`.
struct Window {
  Instant start = 0;
  Instant end = 0;

  friend auto operator<=>(const Window&, const Window&) = default;
};

enum class Grain : uint8_t { kFiveMinutes, kQuarterHour, kHalfHour, kHour, kDay, kMonth, kYear };

std::optional<Grain> parse_grain(std::string_view name);  // "five_minute", "day"
std::string_view grain_name(Grain grain);
int64_t shortest_length(Grain grain);  // In microseconds.

Instant floor_to(Grain grain, Instant instant);
Instant ceil_to(Grain grain, Instant instant);
// From the 31st, a shorter month gives its last day.
Instant shift_by(Grain grain, int64_t count, Instant instant);
int64_t count_grains(Grain grain, Window span);  // That it touches.

// From a date, a datetime or ISO 8601 text. One without a zone is taken as UTC.
std::optional<Instant> read_instant(const Value& value);

}  // namespace plait
