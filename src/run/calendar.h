#pragma once

#include "run/result.h"

// Hours, days, months and years, in UTC.
namespace plait {

enum class Grain : uint8_t { kHour, kDay, kMonth, kYear };

std::optional<Grain> parse_grain(std::string_view name);

Instant floor_to(Grain grain, Instant instant);
Instant ceil_to(Grain grain, Instant instant);
// From the 31st, a shorter month gives its last day.
Instant shift_by(Grain grain, int64_t count, Instant instant);

// A window for each grain that `span` touches; at least one.
std::vector<Window> split_by(Grain grain, Window span);

std::string grain_label(Grain grain, Instant instant);  // "2024-01" for a month, "2024-01-31T10" for an hour.

// Python's isoformat() of a datetime in UTC: "2024-01-31T10:00:00+00:00".
std::string iso_format(Instant instant);

// From a date, a datetime or ISO 8601 text. One without a zone is taken as UTC.
std::optional<Instant> read_instant(const Value& value);

}  // namespace plait
