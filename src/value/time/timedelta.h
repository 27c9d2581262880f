#pragma once

#include "value/value.h"

namespace plait {

// The microseconds of a timedelta; nullopt for any other value.
std::optional<int64_t> duration_of(const Value& value);

// A timedelta from an integer or float number of microseconds, with ties to even.
Value make_rounded_timedelta(const Value& microseconds);

}  // namespace plait
