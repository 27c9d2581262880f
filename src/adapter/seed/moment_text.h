#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace plait {

// A date, perhaps with a time and an offset, as it was typed. It points into the text.
struct MomentText {
  int64_t days = 0;                          // Since 1970.
  bool dashed = false;                       // 2024-01-31, not 20240131.
  char separator = 0;                        // 'T' or ' ' before a time.
  int clock_fields = 0;                      // 1 for the hour alone, 3 with seconds.
  int64_t seconds = 0;                       // Since midnight.
  std::optional<std::string_view> fraction;  // Without its trailing zeros.
  std::optional<int64_t> offset_seconds;

  Instant instant() const;       // In UTC where there is no offset.
  std::string utc_text() const;  // "2024-01-31 10:00:00.5"
};

std::optional<MomentText> parse_moment(std::string_view text);

}  // namespace plait
