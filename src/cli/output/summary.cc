#include "cli/output/summary.h"

#include <map>

#include "base/secrets.h"
#include "cli/options/flags.h"
#include "cli/output/node_events.h"
#include "cli/output/rows_text.h"

namespace plait {
namespace {

struct Totals {
  size_t pass = 0;
  size_t warn = 0;
  size_t error = 0;
  size_t partial = 0;
  size_t skip = 0;
  size_t no_op = 0;
};

size_t& total_for(Status status, Totals& totals) {
  switch (status) {
    case Status::kSuccess:
    case Status::kPass:
      return totals.pass;
    case Status::kWarn:
      return totals.warn;
    case Status::kSkipped:
      return totals.skip;
    case Status::kNoOp:
      return totals.no_op;
    case Status::kPartialSuccess:
      return totals.partial;
    default:
      return totals.error;
  }
}

std::string indented(std::string_view text) { return "  " + replace_all(text, "\n", "\n            "); }

std::string kind_of(const Node& node) {
  if (node.type == ResourceType::kModel) return cat(node.materialized(), " model");
  if (node.type == ResourceType::kOperation) return "project hook";
  return node.type == ResourceType::kTest ? "data test"
                                          : replace_all(resource_type_name(node.type), "_", " ");
}

void report_what_ran(EventLog& log, const RunOutcome& outcome) {
  std::map<std::string, size_t> counts;
  for (const NodeResult& result : outcome.results) ++counts[kind_of(*result.node)];
  Strings parts;
  for (const auto& [kind, count] : counts)
    parts.push_back(replace_all(plural(count, kind), "querys", "queries"));
  const std::string what = join(parts, ", ");
  const std::string took = cat(" in ", format_fixed(outcome.elapsed_time, 2), "s");
  log.blank_line();
  log.emit({"FinishedRunningStats", "E047"}, cat("Finished running ", what, took, "."), [&] {
    return Value::dict({{"stat_line", what}, {"execution", took}, {"execution_time", outcome.elapsed_time}});
  });
}

void report_verdict(EventLog& log, const Totals& totals, bool interrupted) {
  std::string verdict = log.paint(Color::kGreen, "Completed successfully");
  if (interrupted) {
    verdict = log.paint(Color::kYellow, "Exited because of keyboard interrupt");
  } else if (totals.error + totals.partial > 0) {
    verdict = log.paint(Color::kRed, cat("Completed with ", plural(totals.error + totals.partial, "error"),
                                         " and ", plural(totals.warn, "warning"), ":"));
  } else if (totals.warn > 0) {
    verdict = log.paint(Color::kYellow, cat("Completed with ", plural(totals.warn, "warning"), ":"));
  }
  log.blank_line();
  log.emit({"EndOfRunSummary", "Z030"}, verdict, [&] {
    return Value::dict({{"num_errors", totals.error},
                        {"num_warnings", totals.warn},
                        {"num_partial_success", totals.partial},
                        {"keyboard_interrupt", interrupted}});
  });
}

// "Database Error in model orders (models/orders.sql)" heads it, since scripts search logs for that.
std::string node_error_text(const Node& node, const Diagnostic& error) {
  const std::string_view kind = kind_name(error.kind);
  return cat(kind, " in ", resource_type_name(node.type), " ", node.name, " (", node.original_file_path,
             ")\n ", format_diagnostic(error).substr(kind.size() + 1));
}

std::string cause_of(const NodeResult& result) {
  if (result.age) {
    const Value& limit =
        result.node->details["freshness"][result.status == Status::kWarn ? "warn_after" : "error_after"];
    return cat("The newest row is from ", format_instant(result.age->max_loaded_at), ", ",
               format_fixed(result.age->seconds / 3600, 1), " hours ago. The limit is ",
               plural(static_cast<size_t>(limit["count"].is_int() ? limit["count"].as_int() : 0),
                      limit["period"].str()),
               ".");
  }
  std::string cause =
      result.error ? node_error_text(*result.node, *result.error) : result.message.value_or("");
  if (result.rows && !result.rows->values.empty()) {
    append(cause, "\n", format_rows(*result.rows));
    const int64_t more = result.failures.value_or(0) - static_cast<int64_t>(result.rows->values.size());
    if (more > 0) append(cause, "\n... and more");
  }
  return cause;
}

void report_problem(EventLog& log, const NodeResult& result, const RunOutcome& outcome) {
  const Node& node = *result.node;
  const bool warns = result.status == Status::kWarn;
  const Level level = warns ? Level::kWarn : Level::kError;
  const auto tell = [&](const EventKind& kind, std::string line, std::string_view key,
                        std::string_view value) {
    log.emit(kind, std::move(line), [&] {
      return Value::dict({{"node_info", finished_node_info(result)},
                          {"resource_type", resource_type_name(node.type)},
                          {"node_name", node.name},
                          {key, value}});
    });
  };
  log.blank_line();
  tell(warns ? EventKind{"RunResultWarning", "Z021", level} : EventKind{"RunResultFailure", "Z022", level},
       cat(warns ? log.paint(Color::kYellow, "Warning") : log.paint(Color::kRed, "Failure"), " in ",
           resource_type_name(node.type), " ", node.name, " (", node.original_file_path, ")"),
       "path", node.original_file_path);
  const std::string cause = mask_secrets(cause_of(result));
  tell(warns ? EventKind{"RunResultWarningMessage", "Z046", level}
             : EventKind{"RunResultError", "Z024", level},
       indented(cause), "msg", cause);
  if (node.id < outcome.compiled.size() && !outcome.compiled[node.id].compiled_path.empty()) {
    const std::string& path = outcome.compiled[node.id].compiled_path;
    tell({"SQLCompiledPath", "Z026"}, "  compiled code at " + path, "path", path);
  }
  if (!result.relation_name.empty() && result.stored_failures) {
    tell({"CheckNodeTestFailure", "Z027"}, "  See test failures: select * from " + result.relation_name,
         "relation_name", result.relation_name);
  }
}

void report_totals(EventLog& log, const Totals& totals, size_t all) {
  const size_t errors = totals.error + totals.partial;
  log.blank_line();
  log.emit({"StatsLine", "Z023"},
           cat("Done. PASS=", totals.pass, " WARN=", totals.warn, " ERROR=", errors, " SKIP=", totals.skip,
               " NO-OP=", totals.no_op, " REUSED=0 TOTAL=", all),
           [&] {
             const Value stats = Value::dict({{"pass", totals.pass},
                                              {"warn", totals.warn},
                                              {"error", errors},
                                              {"skip", totals.skip},
                                              {"noop", totals.no_op},
                                              {"reused", 0},
                                              {"total", all}});
             return Value::dict({{"stats", stats}});
           });
}

std::string preview_body(const NodePreview& preview, bool json) {
  if (preview.rows == nullptr) return mask_secrets(preview.sql);
  return json ? rows_to_json(*preview.rows) : format_rows(*preview.rows);
}

std::string preview_json(const NodePreview& preview) {
  const std::string body = preview_body(preview, true);
  return cat("{", preview.is_inline ? "" : cat("\"node\": ", to_json(preview.name), ", "),
             preview.rows != nullptr ? "\"show\": " + body : "\"compiled\": " + to_json(body), "}");
}

void report_preview(EventLog& log, const Flags& flags, const NodePreview& preview) {
  const bool json = flags.text("output") == "json";
  const bool shows = preview.rows != nullptr;
  const std::string body = preview_body(preview, json);
  const std::string subject = preview.is_inline ? "inline node" : cat("node '", preview.name, "'");
  const std::string title = shows ? cat("Previewing ", subject, ":\n") : cat("Compiled ", subject, " is:\n");
  const EventKind kind{shows ? "ShowNode" : "CompiledNode", shows ? "Q041" : "Q042", Level::kInfo,
                       EventKind::Role::kResult};
  log.emit(kind, json ? preview_json(preview) : cat(flags.on("quiet") ? "" : title, body), [&] {
    return Value::dict({{"node_name", preview.name},
                        {shows ? "preview" : "compiled", body},
                        {"is_inline", preview.is_inline},
                        {"output_format", json ? "json" : "text"},
                        {"unique_id", preview.unique_id},
                        {"quiet", flags.on("quiet")}});
  });
}

}  // namespace

void report_summary(EventLog& log, const RunOutcome& outcome) {
  Totals totals;
  for (const NodeResult& result : outcome.results) ++total_for(result.status, totals);
  report_what_ran(log, outcome);
  report_verdict(log, totals, outcome.interrupted);
  for (const NodeResult& result : outcome.results) {
    const size_t* total = &total_for(result.status, totals);
    if (total == &totals.error || total == &totals.partial) report_problem(log, result, outcome);
  }
  for (const NodeResult& result : outcome.results) {
    if (result.status == Status::kWarn) report_problem(log, result, outcome);
  }
  report_totals(log, totals, outcome.results.size());
}

void report_previews(EventLog& log, const Flags& flags, const std::vector<NodePreview>& previews) {
  if (previews.size() == 1 || flags.text("output") != "json" || flags.text("log_format") == "json") {
    for (const NodePreview& preview : previews) report_preview(log, flags, preview);
    return;
  }
  Strings documents;
  for (const NodePreview& preview : previews) documents.push_back(preview_json(preview));
  log.emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult},
           cat("[", join(documents, ",\n"), "]"));
}

}  // namespace plait
