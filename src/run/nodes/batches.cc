#include "run/nodes/batches.h"

#include "adapter/relation.h"
#include "base/interrupt.h"
#include "run/calendar.h"
#include "run/compile/times.h"
#include "value/temporal.h"

namespace plait {
namespace {

struct Batch {
  Window window;
  std::string label;
  bool is_first = false;
  bool is_last = false;
  bool is_incremental = false;
};

bool is_microbatch(const Job& job) { return job.node.config["incremental_strategy"] == "microbatch"; }

void describe_batch(const Job& job, Step& step, const Batch& batch) {
  // A table that is made anew may still be there.
  if (!batch.is_incremental)
    step->set("should_full_refresh", make_function("should_full_refresh", [](const Args&) { return true; }));
  if (!is_microbatch(job)) {
    set_times(
        *step, batch.window, execution_time_of(job.run.configuration),
        Value::dict({{"is_batch", true}, {"is_first", batch.is_first}, {"adds_rows", batch.is_incremental}}));
    step->set("is_incremental",
              make_function("is_incremental", [&batch](const Args&) { return batch.is_incremental; }));
    return;
  }
  const Value start = make_utc_datetime(batch.window.start);
  const Value end = make_utc_datetime(batch.window.end);
  step->set_model_field("batch", Value::dict({{"id", replace_all(batch.label, "-", "")},
                                              {"event_time_start", start},
                                              {"event_time_end", end}}));
  step->set_config("__dbt_internal_microbatch_event_time_start", start);
  step->set_config("__dbt_internal_microbatch_event_time_end", end);
}

void run_batch(const Job& job, const Batch& batch) {
  const StepOptions options{.batch = is_microbatch(job) ? std::optional(batch.window) : std::nullopt,
                            .batch_label = batch.label};
  {
    Step step(job.run, job.node, job.session, job.compiled, options);
    describe_batch(job, step, batch);
    step.compile();
  }
  Step step(job.run, job.node, job.session, job.compiled, options);
  describe_batch(job, step, batch);
  // SQLMesh runs its statements around every batch.
  const bool repeats_hooks = job.node.config["sqlmesh"].is_dict();
  if (!batch.is_first && !repeats_hooks) step->set("pre_hooks", Value::list());
  if (!batch.is_last && !repeats_hooks) step->set("post_hooks", Value::list());
  if (batch.is_incremental) {
    step->set("is_incremental", make_function("is_incremental", [](const Args&) { return true; }));
    step->set("should_full_refresh", make_function("should_full_refresh", [](const Args&) { return false; }));
  }
  step.materialize(job.node.materialized());
  take_response(job.result, step.main_result());
}

}  // namespace

Value select_one(Session& session, std::string_view sql) {
  return to_rows(session.execute(sql, {.fetch = true}).table).values.at(0).at(0);
}

SessionInUtc::SessionInUtc(Session& session, bool is_in_utc)
    : session_(session),
      zone_(is_in_utc ? "UTC" : select_one(session, "select current_setting('TimeZone')").str()) {
  if (differs()) set_zone("UTC");
}

SessionInUtc::~SessionInUtc() {
  try {
    session_.rollback();
    if (differs()) set_zone(zone_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the connection is lost.
  }
}

void SessionInUtc::set_zone(std::string_view zone) {
  session_.execute(cat("set session TimeZone = '", replace_all(zone, "'", "''"), "'"));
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
  const bool is_shown = is_microbatch(job);
  for (size_t i = 0; i < windows.size(); ++i) {
    const Batch batch{windows[i], grain_label(grain, windows[i].start), i == 0, i + 1 == windows.size(),
                      is_incremental || i > 0};
    const Progress progress{i + 1, windows.size()};
    NodeResult result{
        .node = job.result.node, .unique_id = job.node.unique_id, .thread_id = job.result.thread_id};
    // What stopped the first batch would most likely stop them all, and SQLMesh's kinds need their order.
    if (interrupted() || job.run.stopping ||
        (!batches.failed.empty() && (batches.successful.empty() || !is_microbatch(job)))) {
      result.status = Status::kSkipped;
    } else {
      if (is_shown) job.run.observer.batch_started(*job.result.node, batch.label, progress);
      attempt(result, [&] { run_batch({job.run, job.node, job.session, job.compiled, result}, batch); });
      job.session.rollback();
    }
    (result.status == Status::kSuccess ? batches.successful : batches.failed).push_back(batch.window);
    if (!job.result.error && result.error && !is_shown) job.result.message = result.message;
    if (!job.result.error) job.result.error = result.error;
    if (is_shown) job.run.observer.batch_finished(result, batch.label, progress);
  }
  return batches;
}

}  // namespace plait
