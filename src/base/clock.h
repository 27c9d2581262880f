#pragma once

#include <cstdint>
#include <string>

namespace plait {

// Microseconds since 1970, in UTC.
using Instant = int64_t;

Instant now();
std::string format_instant(Instant instant);  // "2024-01-31T10:00:00.000000Z"

// Seconds on a clock that never goes back.
double steady_seconds();

}  // namespace plait
