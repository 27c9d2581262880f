#include <algorithm>

#include "context/sqlmesh/macro_scope.h"
#include "jinja/python/members.h"
#include "jinja/python/modules.h"
#include "run/nodes/batches.h"
#include "sqlmesh/query.h"

namespace plait {
namespace {

constexpr std::string_view kLedger = "ledger";

// A time column's value, which may be text or a number in the model's format.
std::optional<Instant> read_time(const Value& cell, const Value& format) {
  if (cell.is_none() || !format.truthy() || cell.is_object()) return read_instant(cell);
  const Value datetime =
      jinja::python_modules()["datetime"].as_object().attribute("datetime").value_or(Value());
  const List arguments{cell.str(), format};
  return read_instant(jinja::call_member(datetime, "strptime", {.positional = arguments}).value_or(Value()));
}

RangeSet ranges_for_run(const Job& job, const Timetable& timetable, const RangeSet& ledger, Instant now) {
  const RunRequest& request = job.run.request;
  const std::optional<Instant> start = request.sample ? request.sample->start : request.event_time_start;
  const std::optional<Instant> end = request.sample ? request.sample->end : request.event_time_end;
  if (!start) return missing_ranges(timetable, ledger, now);
  return RangeSet({floor_to(timetable.grain, *start), ceil_to(timetable.grain, end.value_or(now))});
}

}  // namespace

std::string find_sqlmesh_table(Session& session, const Node& model) {
  if (!model.config["sqlmesh"].is_dict()) return {};
  const sql::Dialect& dialect = engine_dialect(session.adapter());
  const Value definition =
      select_one(session, cat("select max(view_definition) from information_schema.views where table_catalog "
                              "= current_database() and table_schema = ",
                              sqlmesh::quote_string(model.schema, dialect),
                              " and table_name = ", sqlmesh::quote_string(model.alias, dialect)));
  const std::vector<sqlmesh::TableMention> tables =
      sqlmesh::Query(sqlmesh::generate(definition.string_or(), dialect), dialect).tables();
  if (tables.size() != 1 || tables[0].name.size() < 2) return {};
  const std::string& schema = *(tables[0].name.end() - 2);
  if (!schema.starts_with("sqlmesh__")) return {};
  return cat(sqlmesh::quote_name(schema, dialect), '.', sqlmesh::quote_name(tables[0].name.back(), dialect));
}

Instant first_batch_with_inputs(const Services& services, Session& session, const Node& model, Grain grain,
                                Instant otherwise) {
  Instant first = INT64_MIN;
  for (const NodeId id : model.parents) {
    const Node& parent = services.manifest().nodes[id];
    const std::string column = event_time_column(session.adapter(), parent);
    if (column.empty() || parent.is_ephemeral()) continue;
    if (parent.is_refable() && session.get_relation(parent.database, parent.schema, parent.alias).is_none())
      continue;
    const std::optional<Instant> oldest = read_instant(
        select_one(session, cat("select min(", column, ") from ", relation_of(services, parent).str())));
    first = std::max(first, oldest ? floor_to(grain, *oldest) : otherwise);
  }
  return first;
}

RangeSet guess_ledger(Session& session, const Node& model, const Value& relation, const Timetable& timetable,
                      Instant now) {
  RangeSet ledger = whole_history(timetable, now);
  if (ledger.empty()) return ledger;
  const Adapter& adapter = session.adapter();
  const std::string column = timetable.is_microbatch ? event_time_column(adapter, model)
                             : model.config["sqlmesh"].is_dict() && timetable.restates_in_part
                                 ? adapter.quote(model.config["time_column"].str())
                                 : model.config["time_column"].string_or();
  if (model.config["when_matched"].truthy()) {
    throw Error(ErrorKind::kRuntime,
                cat("There is no record of the intervals that ", model.name,
                    " holds, and its when_matched may count one twice. Say where to go on with `plait build "
                    "--event-time-start A --event-time-end B`, or use --full-refresh."));
  }
  // Merging all intervals again changes nothing, but adding or versioning them again would.
  if (column.empty()) {
    const bool repeats_safely = model.config["valid_from_name"].is_none() &&
                                model.config["incremental_strategy"] != "incremental_unmanaged";
    return repeats_safely ? RangeSet()
                          : ledger.within({INT64_MIN, shift_by(timetable.grain, -1, ledger.hull().end)});
  }
  const Value newest = select_one(session, cat("select max(", column, ") from ", relation.str()));
  const std::optional<Instant> last = read_time(newest, model.config["time_column_format"]);
  if (!last) return {};
  // A microbatch's lookback reaches back to the batch of the newest row, and one stray row hides no open
  // batch.
  const Instant end = std::min(*last, ledger.hull().end - 1);
  return ledger.within({INT64_MIN, shift_by(timetable.grain, timetable.is_microbatch ? 1 : 0,
                                            floor_to(timetable.grain, end))});
}

RangeSet load_ranges(const Job& job, const Timetable& timetable, const RangeSet& ranges, bool is_incremental,
                     std::string_view inherited) {
  {
    const Phase compiled_batch_by_batch(job.result, "compile");
  }
  const Phase phase(job.result, "execute");
  const SessionInUtc in_utc(job);
  if (!inherited.empty()) {
    CompiledNode rows{.compiled = true, .code = cat("select * from ", inherited)};
    Step step(job.run, job.node, job.session, rows);
    for (const std::string_view hooks : {"pre_hooks", "post_hooks"}) step->set(hooks, Value::list());
    step.materialize("table");
    is_incremental = true;
  }
  std::vector<Window> windows = split_into_batches(timetable, ranges);
  if (windows.empty() && (!is_incremental || !timetable.is_microbatch)) {
    const Instant start = floor_to(timetable.grain, timetable.start);
    windows.push_back({start, timetable.is_microbatch ? shift_by(timetable.grain, 1, start) : start});
  }
  Batches batches = run_windows(job, timetable.grain, windows, is_incremental);
  RangeSet loaded;
  for (const Window& window : batches.successful) loaded.add(window);
  job.run.loaded[job.node.id] = loaded = loaded.within(ranges.empty() ? Window() : ranges.hull());
  if (timetable.is_microbatch) {
    summarize(job.result, std::move(batches));
  } else if (batches.failed.empty()) {
    job.result.message =
        loaded.empty() ? "No interval to load" : cat("Loaded ", describe_ranges(timetable, loaded));
  } else {
    job.result.status = job.result.error ? Status::kError : Status::kSkipped;
  }
  return loaded;
}

void run_intervals(const Job& job) {
  const Instant now = execution_time_of(job.run.configuration);
  Timetable timetable = timetable_of(job.run.manifest, job.node, now);
  timetable.cron.reset();
  const bool goes_on = !job.run.refreshes_fully(job.node);
  const bool is_incremental = goes_on && table_exists(job);
  const std::string inherited = goes_on && !is_incremental ? find_sqlmesh_table(job.session, job.node) : "";
  const Value recorded = is_incremental ? job.run.history.find(job.node)[kLedger] : Value();
  RangeSet ledger = RangeSet::from_value(recorded);
  if (!recorded.is_list() && (is_incremental || !inherited.empty())) {
    const std::optional<Instant> start = job.run.request.event_time_start;
    ledger =
        start ? whole_history(timetable, *start)
              : guess_ledger(job.session, job.node, relation_of(job.run.services, job.node), timetable, now);
  }
  const bool is_partial = job.run.request.empty || job.run.request.sample;
  const RangeSet loaded = load_ranges(
      job, timetable, job.run.request.empty ? RangeSet() : ranges_for_run(job, timetable, ledger, now),
      is_incremental, inherited);
  if (job.result.status != Status::kSuccess && loaded.empty()) return;
  job.run.history.note(
      job.node,
      Value::dict({{kLedger, with_loaded(timetable, ledger, is_partial ? RangeSet() : loaded).to_value()}}));
}

}  // namespace plait
