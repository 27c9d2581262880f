#pragma once

#include "intervals/cron.h"
#include "intervals/range_set.h"
#include "manifest/manifest.h"
#include "manifest/project.h"

// Which spans of time a model should load, given the ledger of those that it has. Nothing here lists
// intervals one by one, except split_into_batches. docs/intervals.md has the rules.
namespace plait {

struct Timetable {
  Grain grain = Grain::kDay;
  std::optional<Cron> cron;
  Instant start = 0;
  bool start_moves = false;  // It was not set, or is relative to now, so a ledger's own start counts too.
  std::optional<Instant> end;
  int64_t lookback = 0;
  int64_t batch_size = 0;  // Intervals to a query; 0 for any number.
  bool allows_partials = false;
  bool is_microbatch = false;     // Its newest interval is loaded while it is still open.
  bool reads_own_past = false;    // So all that follows a restated range is restated too.
  bool restates_in_part = false;  // Its rows can be traced to their interval.
  bool may_be_restated = true;
  bool keeps_rows_on_change = true;  // Otherwise a change of its definition loads it anew.
};

// --execution-time, or else when the command started.
Instant execution_time_of(const Configuration& configuration);

// A microbatch model, or one of SQLMesh's incremental kinds.
bool loads_by_interval(const Manifest& manifest, const Node& node);

// For such a model. These throw an Error for a setting that cannot be read.
Timetable timetable_of(const Manifest& manifest, const Node& model, Instant now);
std::optional<Cron> cron_of(const Node& node);

// Whether its `cron` has ticked since it was built. True without one.
bool is_due(const Node& node, Instant built_at, Instant now);

// What a table made from nothing gets.
RangeSet whole_history(const Timetable& timetable, Instant now);
// The gaps in the ledger up to the last tick, and the lookback before each. If any, the model must run.
RangeSet missing_ranges(const Timetable& timetable, const RangeSet& ledger, Instant now);
// What to load besides, where its inputs or its code have changed: a microbatch model's newest intervals.
RangeSet open_ranges(const Timetable& timetable, Instant now);
// What restating `wanted` loads. Unless the model restates in part, its table must be made from nothing.
RangeSet restated_ranges(const Timetable& timetable, const RangeSet& ledger, Window wanted, Instant now);

// The ledger once these are loaded.
RangeSet with_loaded(const Timetable& timetable, RangeSet ledger, const RangeSet& loaded);

std::vector<Window> split_into_batches(const Timetable& timetable, const RangeSet& ranges);
int64_t count_intervals(const Timetable& timetable, const RangeSet& ranges);
// "3 days: 2024-01-01 to 2024-01-04"
std::string describe_ranges(const Timetable& timetable, const RangeSet& ranges);

}  // namespace plait
