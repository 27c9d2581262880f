#include "run/run.h"

#include <algorithm>
#include <set>

#include "base/interrupt.h"
#include "local/local.h"
#include "run/artifacts/catalog.h"
#include "run/artifacts/run_results.h"
#include "run/canceller.h"
#include "run/hooks.h"
#include "run/node_runs.h"
#include "run/nodes/job.h"
#include "run/refusals.h"
#include "run/staging.h"

namespace plait {
namespace {

bool only_reads(Command command) {
  return command == Command::kCompile || command == Command::kShow || command == Command::kDocsGenerate;
}

// The other commands connect only if a template sends a query.
bool always_connects(const RunRequest& request) {
  if (request.command == Command::kDocsGenerate) return !request.empty_catalog;
  return request.command != Command::kCompile && request.command != Command::kRunOperation;
}

std::vector<NodeId> find_runnable(const Invocation& run) {
  const bool runs_sources = run.request.command == Command::kFreshness;
  std::vector<NodeId> nodes;
  for (const NodeId id : run.request.selected) {
    const Node& node = run.manifest.nodes[id];
    if (node.enabled() && (node.type == ResourceType::kSource) == runs_sources) nodes.push_back(id);
  }
  return nodes;
}

std::vector<SchemaName> find_schemas(const Invocation& run, const std::vector<NodeId>& nodes) {
  std::set<std::pair<std::optional<std::string>, std::string>> seen;
  std::vector<SchemaName> schemas;
  for (const NodeId id : nodes) {
    const Node& node = run.manifest.nodes[id];
    if (run.builds_relation(node) && seen.emplace(node.database, node.schema).second) {
      schemas.push_back({node.database, node.schema});
    }
  }
  return schemas;
}

// Gives the reasons not to start; without any, the schemas are there afterwards.
std::vector<Diagnostic> prepare_warehouse(Invocation& run, const std::vector<NodeId>& nodes) {
  std::vector<Diagnostic> refusals = find_clashing_relations(run);
  if (!refusals.empty()) return refusals;
  CommentedSession session(run, "master");
  if (run.request.command != Command::kClone) refusals = find_endangered_history(run, session);
  if (!refusals.empty()) return refusals;
  const std::vector<SchemaName> schemas = find_schemas(run, nodes);
  // A warehouse that cannot be reached is one error, not one for each node.
  if (schemas.empty()) session.execute("select 1");
  session.create_schemas(schemas);
  if (run.request.populate_cache) session.fill_cache(schemas);
  return refusals;
}

bool runs_hooks(const Invocation& run) {
  if (run.request.command == Command::kFreshness) {
    return run.configuration.behavior("source_freshness_run_project_hooks");
  }
  return run.request.command != Command::kClone;
}

void build(Invocation& run, const std::vector<NodeId>& nodes, RunOutcome& outcome) {
  if (run.request.staging != nullptr) return run.request.staging->build(run, nodes, outcome);
  std::optional<Journal> journal;
  if (run.request.write_json && run.request.command != Command::kFreshness) journal.emplace(run);
  outcome.errors = prepare_warehouse(run, nodes);
  if (!outcome.errors.empty()) return;

  const bool started = !runs_hooks(run) || run_start_hooks(run, outcome.results);
  if (run.local) run.local->provide_sources(false);
  if (!started && run.configuration.behavior("skip_nodes_if_on_run_start_fails")) {
    skip_nodes(run, nodes, outcome.results);
  } else {
    run_nodes(run, nodes, journal ? &*journal : nullptr, outcome.results);
  }
  if (runs_hooks(run) && !interrupted()) run_end_hooks(run, outcome.results);
}

void run_selection(Invocation& run, RunOutcome& outcome) {
  const RunRequest& request = run.request;
  const std::vector<NodeId> nodes = find_runnable(run);
  if (nodes.empty() || (request.command == Command::kDocsGenerate && !request.docs_compile)) return;
  Strings ids;
  size_t count = 0;
  for (const NodeId id : nodes) {
    ids.push_back(run.manifest.nodes[id].unique_id);
    if (!run.manifest.nodes[id].is_ephemeral()) ++count;
    if (run.manifest.nodes[id].is_python && run.manifest.nodes[id].is_refable() &&
        !only_reads(request.command))
      run.services.adapter().expect_python_models();
  }
  run.services.set_selected_resources(std::move(ids));
  run.observer.run_started(count, run.configuration.profile.threads);
  if (run.local) run.local->provide_sources(!only_reads(request.command));
  if (!only_reads(request.command)) {
    build(run, nodes, outcome);
    return;
  }
  run_nodes(run, nodes, nullptr, outcome.results);
  for (const NodeResult& result : outcome.results) {
    if (result.error) outcome.errors.push_back(*result.error);
  }
}

void run_statement(Invocation& run, Session& session, NodeResult& result) {
  std::string sql = run.request.operation_sql.value_or("");
  const auto inline_query = std::ranges::find(run.manifest.nodes, ResourceType::kSqlOperation, &Node::type);
  if (inline_query != run.manifest.nodes.end()) {
    CompiledNode compiled;
    Step(run, *inline_query, session, compiled).compile();
    sql = compiled.code;
  }
  result.adapter_response = session.execute(sql).response.to_dict();
}

NodeResult run_operation(Invocation& run) {
  const Canceller canceller(run);
  if (run.local) run.local->provide_sources(false);
  NodeResult result{.thread_id = "MainThread"};
  const std::string_view name = run.request.macro;
  const size_t dot = name.find('.');
  const std::string_view bare_name = name.substr(dot + 1);
  CommentedSession session(run, run.request.operation_sql ? "inline_query" : cat("macro_", bare_name));
  std::optional<MacroStep> step;
  {
    const Phase phase(result, "compile");
    if (!run.request.operation_sql) {
      step.emplace(run, session, bare_name, name.substr(0, dot == std::string_view::npos ? 0 : dot));
    }
  }
  result.unique_id =
      step ? step->macro().unique_id : cat("sql_operation.", run.manifest.root_package, ".inline_query");
  attempt(result, [&] {
    const Phase phase(result, "execute");
    if (step) {
      step->call(run.request.macro_arguments);
    } else {
      run_statement(run, session, result);
    }
  });
  result.failures = result.error ? 1 : 0;
  return result;
}

void mask_compiled_code(Invocation& run) {
  if (!run.target.has_secrets()) return;
  for (CompiledNode& node : run.compiled) {
    node.code = run.target.masked(std::move(node.code));
    for (CompiledNode::Cte& cte : node.extra_ctes) cte.sql = run.target.masked(std::move(cte.sql));
  }
}

void write_artifacts(Invocation& run, const RunOutcome& outcome) {
  const Command command = run.request.command;
  if (command == Command::kDocsGenerate && !run.request.docs_compile) return;
  mask_compiled_code(run);
  // A command that never started leaves its journal, in which every node is still to run.
  const bool started = outcome.errors.empty() || only_reads(command);
  if (command == Command::kFreshness) {
    if (started) write_source_results(run, outcome);
  } else if (started) {
    write_run_results(run, outcome);
    Journal::discard(run.target);
  }
  // An inline query is no part of the project.
  const auto& nodes = run.manifest.nodes;
  if (std::ranges::find(nodes, ResourceType::kSqlOperation, &Node::type) == nodes.end()) {
    write_manifest(run.configuration, run.manifest, run.compiled);
  }
}

void note_errors(RunOutcome& outcome, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    outcome.errors.push_back(error.diagnostic());
  }
}

}  // namespace

bool RunOutcome::succeeded() const {
  const auto is_bad = [](const NodeResult& result) {
    return is_failure(result.status) ||
           (result.status == Status::kSkipped && result.node->type != ResourceType::kExposure);
  };
  return errors.empty() && !interrupted && !catalog["errors"].truthy() &&
         std::ranges::none_of(results, is_bad);
}

RunOutcome run_command(Snapshot& snapshot, const RunRequest& request, RunObserver& observer) {
  const double started = steady_seconds();
  RunOutcome outcome;
  note_errors(outcome, [&] {
    if (always_connects(request) && !local::is_local(snapshot.configuration))
      snapshot.adapter->require_connection();
    Invocation run(*snapshot.services, request, observer);
    if (run.local && request.write_json) set_real_results_aside(run.target);
    note_errors(outcome, [&] {
      if (request.command == Command::kRunOperation) {
        outcome.results.push_back(run_operation(run));
      } else {
        run_selection(run, outcome);
      }
      if (request.command == Command::kDocsGenerate && outcome.errors.empty())
        outcome.catalog = write_catalog(run);
    });
    outcome.interrupted = interrupted();
    outcome.elapsed_time = steady_seconds() - started;
    if (request.write_json) note_errors(outcome, [&] { write_artifacts(run, outcome); });
    outcome.compiled = std::move(run.compiled);
  });
  return outcome;
}

}  // namespace plait
