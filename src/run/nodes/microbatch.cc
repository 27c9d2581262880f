#include <algorithm>

#include "adapter/relation.h"
#include "base/interrupt.h"
#include "run/calendar.h"
#include "run/nodes/job.h"
#include "value/temporal.h"

namespace plait {
namespace {

Value select_one(Session& session, std::string_view sql) {
  return to_rows(session.execute(sql, {.fetch = true}).table).values.at(0).at(0);
}

// Batches are cut in UTC. In a session of another zone, a model's date_trunc() would spread one batch
// over two days, and the next batch would then delete part of it.
class SessionInUtc {
 public:
  explicit SessionInUtc(const Job& job)
      : session_(job.session),
        // A translated session is always in UTC.
        zone_(job.run.local && session_.adapter().type() != "duckdb"
                  ? "UTC"
                  : select_one(session_, "select current_setting('TimeZone')").str()) {
    if (differs()) set_zone("UTC");
  }
  SessionInUtc(const SessionInUtc&) = delete;
  SessionInUtc& operator=(const SessionInUtc&) = delete;

  ~SessionInUtc() {
    try {
      session_.rollback();
      if (differs()) set_zone(zone_);
    } catch (
        const std::exception&) {  // NOLINT(bugprone-empty-catch): the connection is lost, or the run over.
    }
  }

 private:
  bool differs() const { return zone_ != "UTC" && zone_ != "Etc/UTC"; }
  void set_zone(std::string_view zone) {
    session_.execute(cat("set session TimeZone = '", replace_all(zone, "'", "''"), "'"));
  }

  Session& session_;
  std::string zone_;
};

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

struct Batch {
  Window window;
  std::string label;
  bool is_first = false;
  bool is_last = false;
  bool is_incremental = false;
};

void describe_batch(Step& step, const Batch& batch) {
  const Value start = make_utc_datetime(batch.window.start);
  const Value end = make_utc_datetime(batch.window.end);
  step->set_model_field("batch", Value::dict({{"id", replace_all(batch.label, "-", "")},
                                              {"event_time_start", start},
                                              {"event_time_end", end}}));
  step->set_config("__dbt_internal_microbatch_event_time_start", start);
  step->set_config("__dbt_internal_microbatch_event_time_end", end);
}

void run_batch(const Job& job, const Batch& batch) {
  const StepOptions options{.batch = batch.window, .batch_label = batch.label};
  {
    Step step(job.run, job.node, job.session, job.compiled, options);
    describe_batch(step, batch);
    step.compile();
  }
  Step step(job.run, job.node, job.session, job.compiled, options);
  describe_batch(step, batch);
  if (!batch.is_first) step->set("pre_hooks", Value::list());
  if (!batch.is_last) step->set("post_hooks", Value::list());
  if (batch.is_incremental) {
    step->set("is_incremental", make_function("is_incremental", [](const Args&) { return true; }));
    step->set("should_full_refresh", make_function("should_full_refresh", [](const Args&) { return false; }));
  }
  step.materialize(job.node.materialized());
  take_response(job.result, step.main_result());
}

bool table_exists(const Job& job) {
  const Value relation = job.session.get_relation(job.node.database, job.node.schema, job.node.alias);
  return !relation.is_none() && relation_data(relation).type == "table";
}

void summarize(NodeResult& result, Batches batches) {
  const size_t succeeded = batches.successful.size();
  const size_t total = succeeded + batches.failed.size();
  result.failures = 0;
  if (succeeded == total) {
    result.message = "SUCCESS";
  } else if (succeeded == 0) {
    result.status = Status::kError;
    result.message = "ERROR";
  } else {
    result.status = Status::kPartialSuccess;
    result.message = cat("PARTIAL SUCCESS (", succeeded, '/', total, ')');
  }
  result.batches = std::move(batches);
}

Batches run_windows(const Job& job, Grain grain, const std::vector<Window>& windows, bool is_incremental) {
  Batches batches;
  for (size_t i = 0; i < windows.size(); ++i) {
    const Batch batch{windows[i], grain_label(grain, windows[i].start), i == 0, i + 1 == windows.size(),
                      is_incremental || i > 0};
    const Progress progress{i + 1, windows.size()};
    NodeResult result{
        .node = job.result.node, .unique_id = job.node.unique_id, .thread_id = job.result.thread_id};
    // What stopped the first batch would most likely stop them all.
    if (interrupted() || job.run.stopping || (i > 0 && batches.successful.empty())) {
      result.status = Status::kSkipped;
    } else {
      job.run.observer.batch_started(*job.result.node, batch.label, progress);
      attempt(result, [&] { run_batch({job.run, job.node, job.session, job.compiled, result}, batch); });
      job.session.rollback();
    }
    (result.status == Status::kSuccess ? batches.successful : batches.failed).push_back(batch.window);
    if (!job.result.error) job.result.error = result.error;
    job.run.observer.batch_finished(result, batch.label, progress);
  }
  return batches;
}

}  // namespace

bool runs_in_batches(const Invocation& run, const Node& model) {
  if (model.materialized() != "incremental" || model.config["incremental_strategy"] != "microbatch")
    return false;
  if (run.configuration.behavior("require_batched_execution_for_custom_microbatch_strategy")) return true;
  const MacroNode* strategy = find_macro(run.services, "get_incremental_microbatch_sql");
  return strategy != nullptr && strategy->built_in;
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
