#pragma once

#include "base/clock.h"
#include "value/value.h"

// Python's date, time, datetime and timedelta, for C++ code that makes or reads them.
namespace plait {

Value make_date(int64_t days_since_1970);
Value make_time(int64_t microseconds_since_midnight);
Value make_naive_datetime(Instant wall_clock);
Value make_utc_datetime(Instant instant);
Value make_timedelta(int64_t microseconds);

// For a date or datetime; one without a zone is taken as UTC.
std::optional<Instant> instant_of(const Value& value);

// ISO 8601, as datetime.fromisoformat takes it; nullopt for other text.
std::optional<Value> parse_datetime(std::string_view text);

}  // namespace plait
