#include "run/calendar.h"

#include <array>
#include <charconv>

#include "run/run.h"
#include "value/temporal.h"
#include "value/yaml.h"

namespace plait {
namespace {

std::optional<Window> parse_relative_window(std::string_view text, Instant now) {
  const Strings words = split(to_lower(trim(text)), ' ');
  if (words.size() != 2) return std::nullopt;
  const std::string& digits = words[0];
  std::string_view unit = words[1];
  if (unit.ends_with('s')) unit.remove_suffix(1);
  const std::optional<Grain> grain = parse_grain(unit);
  uint16_t count = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (!grain || *grain < Grain::kHour || error != std::errc() || end != digits.data() + digits.size())
    return std::nullopt;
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
  constexpr std::array<size_t, 7> kLengths = {16, 16, 16, 13, 10, 7, 4};
  return format_instant(instant).substr(0, kLengths.at(static_cast<size_t>(grain)));
}

std::string iso_format(Instant instant) { return replace_all(make_utc_datetime(instant).str(), " ", "T"); }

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
