#include <algorithm>

#include "adapter/relation.h"
#include "run/calendar.h"
#include "run/nodes/batches.h"
#include "value/temporal.h"

namespace plait {
namespace {

class BatchPlanner {
 public:
  BatchPlanner(const Job& job, Grain grain) : job_(job), request_(job.run.request), grain_(grain) {}

  std::vector<Window> plan(bool is_incremental) {
    const std::optional<Instant> start = request_.sample ? request_.sample->start : request_.event_time_start;
    const std::optional<Instant> end = request_.sample ? request_.sample->end : request_.event_time_end;
    until_ = ceil_to(grain_, end.value_or(job_.run.configuration.started_at));
    if (start) return split_by(grain_, {*start, until_});
    if (!is_incremental) return split_by(grain_, {begin(), until_});

    const Instant usual = shift_by(grain_, -lookback() - 1, until_);
    return split_by(grain_, {request_.empty ? usual : first_missed(usual), until_});
  }

  // For the model's record, once every batch has succeeded.
  const Value& facts() const { return facts_; }

 private:
  int64_t lookback() const {
    const Value& chosen = job_.node.config["lookback"];
    return chosen.is_none() ? 1 : chosen.as_int();
  }

  Instant begin() const {
    if (const std::optional<Instant> begin = read_instant(job_.node.config["begin"])) return *begin;
    throw Error(ErrorKind::kRuntime,
                cat("Microbatch model '", job_.node.name, "' requires a 'begin' date in its configuration."));
  }

  std::optional<Instant> extreme_event(std::string_view function, const Node& node,
                                       const Value& relation) const {
    // One stray row from the future must not hide a gap.
    const std::string column = event_time_column(job_.session.adapter(), node);
    return read_instant(
        select_one(job_.session, cat("select ", function, '(', column, ") from ", relation.str(), " where ",
                                     column, " < '", make_naive_datetime(until_).str(), '\'')));
  }

  // Where runs that never happened would have started, or `usual` if none was missed.
  Instant first_missed(Instant usual) {
    const std::optional<Instant> newest =
        extreme_event("max", job_.node, relation_of(job_.run.services, job_.node));
    Instant first = begin();
    if (newest) first = std::max(first, shift_by(grain_, std::min<int64_t>(1 - lookback(), 0), *newest));
    first = floor_to(grain_, first);
    if (first >= usual) return usual;

    // A model whose inputs have gone quiet is not asked for the same empty batches at every run.
    const Value newest_text = newest ? Value(iso_format(*newest)) : Value();
    facts_ = Value::dict({{"newest_event", newest_text}, {"caught_up_until", iso_format(usual)}});
    const Value record = request_.staging == nullptr ? job_.run.history.find(job_.node) : Value();
    const std::optional<Instant> caught_up = read_instant(record["caught_up_until"]);
    if (caught_up && record["newest_event"] == newest_text)
      first = std::max(first, floor_to(grain_, *caught_up));
    if (newest && first <= *newest) first = std::max(first, first_replaceable(*newest));
    return std::min(first, usual);
  }

  // A stored batch is loaded again only while the inputs still reach back to it.
  Instant first_replaceable(Instant newest) const {
    const Instant first_new = shift_by(grain_, 1, floor_to(grain_, newest));
    RunResolver resolver(job_.run, &job_.node, job_.session, std::nullopt);
    Instant first = INT64_MIN;
    for (const NodeId id : job_.node.parents) {
      const Node& parent = job_.run.manifest.nodes[id];
      if (event_time_column(job_.session.adapter(), parent).empty() || parent.is_ephemeral()) continue;
      const auto oldest = extreme_event("min", parent, resolver.relation(job_.run.services, parent));
      first = std::max(first, oldest ? floor_to(grain_, *oldest) : first_new);
    }
    return std::min(first, first_new);
  }

  const Job& job_;
  const RunRequest& request_;
  Grain grain_;
  Instant until_ = 0;
  Value facts_;
};

}  // namespace

bool has_ledger(const Services& services, const Node& node) {
  if (!loads_by_interval(services.manifest(), node)) return false;
  if (node.config["incremental_strategy"] != "microbatch") return true;
  if (services.configuration().behavior("require_batched_execution_for_custom_microbatch_strategy"))
    return true;
  const MacroNode* strategy = find_macro(services, "get_incremental_microbatch_sql");
  return strategy != nullptr && strategy->built_in;
}

bool runs_in_batches(const Invocation& run, const Node& model) {
  return model.config["incremental_strategy"] == "microbatch" && has_ledger(run.services, model);
}

void run_batches(const Job& job) {
  {
    const Phase compiled_batch_by_batch(job.result, "compile");
  }
  const Phase phase(job.result, "execute");
  const std::optional<Grain> grain = parse_grain(job.node.config["batch_size"].str());
  if (!grain) {
    throw Error(ErrorKind::kRuntime,
                cat("Microbatch model '", job.node.name, "' needs a batch_size: hour, day, month or year."));
  }
  const SessionInUtc in_utc(job);
  const auto& retried = job.run.request.earlier_batches;
  const auto earlier = std::ranges::find(retried, job.node.id, &EarlierBatches::node);
  const bool exists = table_exists(job);
  // Resuming a full refresh must not start the table anew.
  const bool resumes = exists && earlier != retried.end() && !earlier->batches.successful.empty() &&
                       !earlier->batches.failed.empty();
  const bool is_incremental = resumes || (exists && !job.run.refreshes_fully(job.node));

  BatchPlanner planner(job, *grain);
  const std::vector<Window> windows = resumes ? earlier->batches.failed : planner.plan(is_incremental);
  Batches batches = run_windows(job, *grain, windows, is_incremental);
  if (!batches.successful.empty() && job.run.request.staging == nullptr) {
    const Value start_anew = is_incremental ? Value() : Value::dict({{"caught_up_until", Value()}});
    job.run.history.note(job.node, is_incremental && batches.failed.empty() ? planner.facts() : start_anew);
  }
  if (batches.failed.empty()) job.compiled = {};  // Each batch has its SQL; the model has none.
  summarize(job.result, std::move(batches));
  if (resumes) {
    std::vector<Window>& successful = job.result.batches->successful;
    successful.insert(successful.end(), earlier->batches.successful.begin(),
                      earlier->batches.successful.end());
  }
}

}  // namespace plait
