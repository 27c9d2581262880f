#include "cli/commands/run_nodes.h"

#include <algorithm>

#include "adapter/session.h"
#include "adapter/table.h"
#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "cli/commands/node_types.h"
#include "cli/embedding.h"
#include "cli/output/node_events.h"
#include "cli/output/run_reporter.h"
#include "cli/output/summary.h"
#include "load/configuration.h"
#include "local/local.h"

namespace plait {
namespace {

bool only_compiles(Command command) {
  return command == Command::kCompile || command == Command::kShow || command == Command::kDocsGenerate;
}

std::vector<DeferredRelation> find_deferred(CommandCall& call) {
  SavedState* state = call.saved_state(call.flags().on("defer_state") ? "defer_state" : "state");
  if (state == nullptr) {
    throw Error(ErrorKind::kRuntime,
                "--state or --defer-state are required for deferral, but neither was provided. Name the "
                "folder of the manifest.json to read from.");
  }
  std::vector<DeferredRelation> deferred;
  for (const Node& node : call.snapshot().manifest.nodes) {
    if (!node.is_refable() && node.type != ResourceType::kFunction) continue;
    const Value& earlier = state->earlier(node);
    if (!earlier.is_none() && earlier["config"]["materialized"] != Value("ephemeral"))
      deferred.push_back({node.id, earlier});
  }
  return deferred;
}

// Those whose own name was typed, rather than those that came along with them.
std::vector<NodeId> named_nodes(CommandCall& call, std::vector<NodeId> selected) {
  if (call.flags().on("inline")) return selected;
  StringSet typed;
  for (std::string word : call.flags().words("select")) {
    std::ranges::replace_if(word, [](char c) { return contains("+@,:/", {&c, 1}); }, ' ');
    for (const std::string& part : words_of(word + " " + replace_all(word, ".", " "))) typed.insert(part);
  }
  const std::vector<Node>& nodes = call.snapshot().manifest.nodes;
  std::erase_if(selected, [&](NodeId id) {
    return !typed.contains(nodes[id].name) && !typed.contains(name_with_version(nodes[id], "_"));
  });
  return selected;
}

std::vector<NodeId> nodes_to_show(CommandCall& call, std::vector<NodeId> selected) {
  if (std::vector<NodeId> named = named_nodes(call, selected); !named.empty()) return named;
  const auto is_test = [&](NodeId id) {
    return call.snapshot().manifest.nodes[id].type == ResourceType::kTest;
  };
  if (!std::ranges::all_of(selected, is_test)) std::erase_if(selected, is_test);
  return selected;
}

NodePreview preview_of(const Node& node) {
  return {name_with_version(node, "."), node.unique_id, node.type == ResourceType::kSqlOperation};
}

void report_nodes(CommandCall& call, const RunRequest& request, const RunOutcome& outcome) {
  std::vector<NodePreview> previews;
  if (request.command == Command::kCompile) {
    for (const NodeId id : named_nodes(call, request.selected)) {
      if (!outcome.compiled[id].compiled) continue;
      previews.emplace_back(preview_of(call.snapshot().manifest.nodes[id])).sql = outcome.compiled[id].code;
    }
  }
  for (const NodeResult& result : outcome.results) {
    if (!result.rows || (request.command != Command::kShow && result.node->type != ResourceType::kSeed))
      continue;
    previews.emplace_back(preview_of(*result.node)).rows = &*result.rows;
  }
  report_previews(call.log(), call.flags(), previews);
}

void report_operation(EventLog& log, const RunOutcome& outcome) {
  for (const NodeResult& result : outcome.results) {
    if (!is_failure(result.status)) continue;
    const std::string cause = result.error ? format_diagnostic(*result.error) : result.message.value_or("");
    log.emit({"RunningOperationCaughtError", "Q001", Level::kError},
             "Encountered an error while running operation: " + cause,
             [&] { return Value::dict({{"exc", cause}}); });
  }
}

bool show_direct_query(CommandCall& call) {
  Configured configured = read_configuration(call.load_options(), call.reporter());
  configured.adapter = local::adapter_to_run_on(configured.configuration, std::move(configured.adapter));
  configured.adapter->set_listener(&call.reporter());
  const int64_t limit = call.flags()["limit"].as_int();
  const Executed executed =
      Session(*configured.adapter, "show")
          .execute(call.flags().text("inline_direct"),
                   {.fetch = true, .limit = limit < 0 ? std::nullopt : std::optional<size_t>(limit)});
  const Table& table = as_table(executed.table);
  Rows rows{table.column_names(), std::vector<List>(table.row_count())};
  for (size_t row = 0; row < rows.values.size(); ++row) {
    for (size_t column = 0; column < rows.columns.size(); ++column)
      rows.values[row].push_back(table.cell(row, column));
  }
  report_previews(call.log(), call.flags(), {{"direct-query", "direct-query", true, &rows}});
  return true;
}

}  // namespace

RunRequest make_run_request(CommandCall& call, Command command) {
  Flags& flags = call.flags();
  RunRequest request;
  request.command = command;
  request.full_refresh = flags.on("full_refresh");
  request.fail_fast = flags.on("fail_fast");
  request.store_failures = flags.on("store_failures");
  request.warn_error = call.reporter().is_error("LogTestResult");
  request.write_json = flags.on("write_json");
  request.populate_cache = flags.on("populate_cache");
  request.introspect = !flags.off("introspect");
  request.use_query_cache = command == Command::kCompile && flags.on("use_query_cache");
  request.cte = flags.text("cte");
  request.inject_ephemeral_ctes = !flags.off("inject_ephemeral_ctes");
  request.empty = flags.on("empty");
  request.event_time_start = flags.time("event_time_start");
  request.event_time_end = flags.time("event_time_end");
  request.defer = flags.on("defer");
  request.favor_state = flags.on("favor_state");
  request.show_seeds = flags.on("show");
  if (command == Command::kShow) request.limit = flags["limit"].as_int();
  request.macro = flags.text("macro");
  request.macro_arguments = flags["args"];
  if (flags.on("sql")) request.operation_sql = flags.text("sql");
  if (command == Command::kFreshness) request.freshness_output = flags.text("output");
  request.docs_compile = !flags.off("compile");
  request.empty_catalog = flags.on("empty_catalog");
  request.docs_selection = flags.on("select") || flags.on("exclude") || flags.on("selector");
  if (flags.on("sample")) {
    const Window window = parse_sample_window(flags.text("sample"), now());
    request.sample = window;
    // Recorded with its ends, so that `retry` reads the same rows.
    flags.set("sample",
              Value::dict({{"start", format_instant(window.start)}, {"end", format_instant(window.end)}}));
  }
  return request;
}

bool execute_request(CommandCall& call, RunRequest request) {
  Snapshot& snapshot = call.snapshot();
  EventLog& log = call.log();
  const bool is_operation = request.command == Command::kRunOperation;
  if (request.defer || request.command == Command::kClone) request.deferred = find_deferred(call);
  if (request.selected.empty() && !is_operation) {
    call.reporter().warn(
        make_warning("NothingToDo", "Nothing to do: no node that this command runs is selected."));
  }
  if (call.flags().text("static_analysis") == "strict") require_clean_analysis(call, request.selected);
  if (call.flags().on("local") && !only_compiles(request.command)) {
    log.note(cat("Running locally, in ",
                 relative_path(local::tables_folder(snapshot.configuration), call.project().root),
                 ". The target is not touched."));
  }
  RunReporter reporter(log, call.flags(), snapshot.adapter->default_database(),
                       snapshot.configuration.profile.target_name, !only_compiles(request.command));
  RunOutcome outcome = run_command(snapshot, request, reporter);
  log.set_status("");

  if (is_operation) {
    report_operation(log, outcome);
  } else if (outcome.errors.empty() && !outcome.interrupted && request.staging == nullptr) {
    report_nodes(call, request, outcome);
  }
  if (!is_operation && !only_compiles(request.command) && !outcome.results.empty())
    report_summary(log, outcome);
  if (outcome.interrupted) outcome.errors = {make_error(ErrorKind::kInterrupted, "Stopped on request.")};
  if (!outcome.errors.empty()) call.fail(outcome.errors);
  if (request.command == Command::kDocsGenerate) {
    const std::string path = snapshot.configuration.root().target_path + "/catalog.json";
    log.emit({"CatalogWritten", "E042"}, "Catalog written to " + path,
             [&] { return Value::dict({{"path", path}}); });
  }
  hand_over_outcome(snapshot, outcome);
  return outcome.succeeded();
}

bool run_selection(CommandCall& call, Command command) {
  RunRequest request = make_run_request(call, command);
  if (command != Command::kRunOperation) {
    request.selected = call.select(nodes_to_run(command, call.flags()));
  } else if (request.macro.empty() && !request.operation_sql) {
    refuse_usage("run-operation needs the name of a macro, or --sql.");
  }
  if (command == Command::kShow) request.selected = nodes_to_show(call, std::move(request.selected));
  return execute_request(call, std::move(request));
}

bool show_nodes(CommandCall& call) {
  const Flags& flags = call.flags();
  if (flags.on("inline_direct")) return show_direct_query(call);
  if (!flags.on("select") && !flags.on("selector") && !flags.on("inline")) {
    refuse_usage("Either --select or --inline must be passed to show.");
  }
  return run_selection(call, Command::kShow);
}

}  // namespace plait
