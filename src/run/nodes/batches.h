#pragma once

#include "intervals/timetable.h"
#include "run/nodes/job.h"

// Loading a model one window of time after another.
namespace plait {

// Windows are cut in UTC. In a session of another zone, a model's date_trunc() would spread one batch
// over two days, and the next batch would then delete part of it.
class SessionInUtc {
 public:
  explicit SessionInUtc(Session& session, bool is_in_utc = false);
  // A translated session always is.
  explicit SessionInUtc(const Job& job)
      : SessionInUtc(job.session, job.run.local && job.session.adapter().type() != "duckdb") {}
  SessionInUtc(const SessionInUtc&) = delete;
  SessionInUtc& operator=(const SessionInUtc&) = delete;
  ~SessionInUtc();

 private:
  bool differs() const { return zone_ != "UTC" && zone_ != "Etc/UTC"; }
  void set_zone(std::string_view zone);

  Session& session_;
  std::string zone_;
};

// Whether `apply` loads it by a timetable. A microbatch strategy of the project's own may not run in batches.
bool has_ledger(const Services& services, const Node& node);

Value select_one(Session& session, std::string_view sql);
bool table_exists(const Job& job);

// Unless `is_incremental`, the first window makes the table anew. A failure goes into the job's result.
Batches run_windows(const Job& job, Grain grain, const std::vector<Window>& windows, bool is_incremental);
void summarize(NodeResult& result, Batches batches);

// Loads these ranges of a model that loads by interval, and gives those that it did load. A new table starts
// with the rows of `inherited`, if that names one.
RangeSet load_ranges(const Job& job, const Timetable& timetable, const RangeSet& ranges, bool is_incremental,
                     std::string_view inherited);

// Where SQLMesh has a view under the model's name, the table behind it, as SQL. Otherwise empty.
std::string find_sqlmesh_table(Session& session, const Node& model);

// The batch from which all of a microbatch model's inputs have rows; `otherwise` if one has none.
Instant first_batch_with_inputs(const Services& services, Session& session, const Node& model, Grain grain,
                                Instant otherwise);

// What a table that has no ledger is taken to hold, by its newest row.
RangeSet guess_ledger(Session& session, const Node& model, const Value& relation, const Timetable& timetable,
                      Instant now);

// `run` and `build` for one of SQLMesh's incremental kinds.
void run_intervals(const Job& job);

}  // namespace plait
