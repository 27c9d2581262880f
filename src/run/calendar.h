#pragma once

#include "run/result.h"

// The windows and labels of batches.
namespace plait {

// A window for each grain that `span` touches; at least one.
std::vector<Window> split_by(Grain grain, Window span);

std::string grain_label(Grain grain, Instant instant);  // "2024-01" for a month, "2024-01-31T10" for an hour.

// Python's isoformat() of a datetime in UTC: "2024-01-31T10:00:00+00:00".
std::string iso_format(Instant instant);

}  // namespace plait
