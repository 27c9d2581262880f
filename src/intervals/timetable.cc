#include "intervals/timetable.h"

#include <algorithm>

namespace plait {
namespace {

constexpr size_t kRangesDescribed = 3;

// The end of all that should be loaded by now.
Instant horizon(const Timetable& timetable, Instant now) {
  const Instant tick = timetable.cron ? timetable.cron->latest(now) : now;
  Instant end = timetable.allows_partials ? tick : floor_to(timetable.grain, tick);
  if (timetable.is_microbatch) end = ceil_to(timetable.grain, tick);
  return timetable.end ? std::min(end, ceil_to(timetable.grain, *timetable.end)) : end;
}

Window wanted_span(const Timetable& timetable, const RangeSet& ledger, Instant now) {
  Instant start = floor_to(timetable.grain, timetable.start);
  if (timetable.start_moves && !ledger.empty()) start = ledger.hull().start;
  return {start, horizon(timetable, now)};
}

std::string describe_instant(Grain grain, Instant instant) {
  const std::string text = format_instant(instant);
  const bool is_date = grain >= Grain::kDay && floor_to(Grain::kDay, instant) == instant;
  return is_date ? text.substr(0, 10) : cat(text.substr(0, 10), ' ', text.substr(11, 5));
}

}  // namespace

RangeSet whole_history(const Timetable& timetable, Instant now) {
  return RangeSet(wanted_span(timetable, {}, now));
}

RangeSet missing_ranges(const Timetable& timetable, const RangeSet& ledger, Instant now) {
  const Window span = wanted_span(timetable, ledger, now);
  RangeSet gaps(span);
  gaps.remove(ledger);
  // The batch before a gap may have been loaded while it was open.
  const int64_t lookback = std::max<int64_t>(timetable.lookback, timetable.is_microbatch ? 1 : 0);
  RangeSet missing;
  for (const Window& gap : gaps.ranges())
    missing.add({shift_by(timetable.grain, -lookback, floor_to(timetable.grain, gap.start)), gap.end});
  if (timetable.reads_own_past && timetable.restates_in_part && !missing.empty())
    missing.add({missing.hull().start, span.end});
  return missing.within(span);
}

RangeSet open_ranges(const Timetable& timetable, Instant now) {
  if (!timetable.is_microbatch) return {};
  const Window span = wanted_span(timetable, {}, now);
  return RangeSet({shift_by(timetable.grain, -timetable.lookback - 1, span.end), span.end}).within(span);
}

RangeSet restated_ranges(const Timetable& timetable, const RangeSet& ledger, Window wanted, Instant now) {
  Window span = wanted_span(timetable, ledger, now);
  if (!ledger.empty()) span.end = std::max(span.end, ledger.hull().end);
  if (!timetable.restates_in_part) return RangeSet(span);
  const Instant end = timetable.reads_own_past ? span.end : ceil_to(timetable.grain, wanted.end);
  return RangeSet({floor_to(timetable.grain, wanted.start), end}).within(span);
}

RangeSet with_loaded(const Timetable& timetable, RangeSet ledger, const RangeSet& loaded) {
  // A partial interval is kept as far as it goes: the gap after it reaches back to its start.
  for (const Window& range : loaded.ranges()) ledger.add({ceil_to(timetable.grain, range.start), range.end});
  return ledger;
}

std::vector<Window> split_into_batches(const Timetable& timetable, const RangeSet& ranges) {
  if (timetable.batch_size == 0) return ranges.ranges();
  std::vector<Window> batches;
  for (const Window& range : ranges.ranges()) {
    for (Instant start = range.start; start < range.end; start = batches.back().end)
      batches.push_back({start, std::min(shift_by(timetable.grain, timetable.batch_size, start), range.end)});
  }
  return batches;
}

int64_t count_intervals(const Timetable& timetable, const RangeSet& ranges) {
  int64_t count = 0;
  for (const Window& range : ranges.ranges()) count += count_grains(timetable.grain, range);
  return count;
}

std::string describe_ranges(const Timetable& timetable, const RangeSet& ranges) {
  const Grain grain = timetable.grain;
  Strings parts;
  for (const Window& range : ranges.ranges()) {
    if (parts.size() == kRangesDescribed) {
      parts.push_back(cat("and ", ranges.ranges().size() - kRangesDescribed, " more"));
      break;
    }
    parts.push_back(cat(describe_instant(grain, range.start), " to ", describe_instant(grain, range.end)));
  }
  const auto count = static_cast<size_t>(count_intervals(timetable, ranges));
  return cat(plural(count, grain >= Grain::kHour ? grain_name(grain) : "interval"), parts.empty() ? "" : ": ",
             join(parts, ", "));
}

}  // namespace plait
