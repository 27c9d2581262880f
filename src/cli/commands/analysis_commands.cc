#include "cli/commands/analysis_commands.h"

#include <algorithm>

#include "cli/command_call.h"
#include "cli/output/node_events.h"

namespace plait {
namespace {

// How well the name fits; 0 for not at all.
int fit(const Manifest& manifest, const Node& node, std::string_view name) {
  const std::string own = table_name(node);
  const bool is_source = node.type == ResourceType::kSource;
  if (is_source && name.starts_with("source:")) name.remove_prefix(name.find(':') + 1);
  if (name == node.unique_id || node.config["sqlmesh"]["name"] == Value(name)) return 5;
  if (name == own || (!is_source && name == node.name && node.is_latest_version())) {
    return node.package_name == manifest.root_package ? 4 : 3;
  }
  if (name == cat(node.package_name, '.', own) || (!is_source && name == name_with_version(node, "_")))
    return 2;
  return is_source && name == node.name ? 1 : 0;
}

}  // namespace

AnalysisOptions analysis_options(CommandCall& call) {
  return {.may_connect = !call.flags().off("introspect") && !call.flags().on("local"),
          .listener = &call.reporter(),
          .checks_hooks = call.arguments().which != "describe" && call.arguments().which != "lineage"};
}

ProjectAnalysis analyze_nodes(CommandCall& call, const Snapshot& snapshot, const std::vector<NodeId>& nodes) {
  call.log().set_status("Analysing the SQL");
  ProjectAnalysis analysis =
      analyze_project(snapshot.configuration, snapshot.manifest, nodes, analysis_options(call));
  call.log().set_status("");
  return analysis;
}

std::vector<Diagnostic> under_warning_policy(CommandCall& call, std::vector<Diagnostic> diagnostics) {
  const WarningPolicy policy(call.flags().on("warn_error"), call.flags()["warn_error_options"]);
  std::vector<Diagnostic> kept;
  for (Diagnostic& diagnostic : diagnostics) {
    const WarningPolicy::Action action = diagnostic.severity == Severity::kError
                                             ? WarningPolicy::Action::kError
                                             : policy.action_for(diagnostic.code);
    if (action == WarningPolicy::Action::kError) diagnostic.severity = Severity::kError;
    if (action != WarningPolicy::Action::kSilence) kept.push_back(std::move(diagnostic));
  }
  return kept;
}

void print_diagnostic(CommandCall& call, const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Severity::kError;
  const std::string text = format_diagnostic(diagnostic);
  const std::string title = cat(is_error ? "error" : "warning", '[', diagnostic.code, ']');
  // Only `check` has them as its result.
  const bool is_result = call.arguments().which == "check" && (is_error || !call.flags().on("quiet"));
  call.log().emit(
      {"AnalysisDiagnostic", warning_code("AnalysisDiagnostic"), is_error ? Level::kError : Level::kWarn,
       is_result ? EventKind::Role::kResult : EventKind::Role::kLine},
      cat(call.log().paint(is_error ? Color::kRed : Color::kYellow, title), text.substr(text.find(':')),
          '\n'));
}

void print_result(CommandCall& call, std::string text) {
  call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult}, std::move(text));
}

bool is_table(const Node& node) { return node.is_refable() || node.type == ResourceType::kSource; }

const Node* find_table(const Manifest& manifest, std::string_view name) {
  Strings ids;
  int best = 1;
  for (const Node& node : manifest.nodes) {
    const int own = is_table(node) ? fit(manifest, node, name) : 0;
    if (own > best) ids.clear();
    if (own >= best) ids.push_back(node.unique_id);
    best = std::max(best, own);
  }
  if (ids.size() > 1) refuse_usage(cat('\'', name, "' may mean any of these; give one: ", join(ids, ", ")));
  return ids.empty() ? nullptr : manifest.find(ids.front());
}

void refuse_unknown_table(const Manifest& manifest, std::string_view name) {
  Strings names;
  for (const Node& node : manifest.nodes) {
    if (is_table(node)) names.push_back(table_name(node));
  }
  refuse_usage(
      cat("No enabled model, seed, snapshot or source is named '", name, "'.", did_you_mean(name, names)));
}

bool report_gaps(CommandCall& call, const Node& node, const NodeAnalysis& analysis) {
  for (const Diagnostic& diagnostic : analysis.diagnostics) {
    if (diagnostic.severity == Severity::kError) print_diagnostic(call, diagnostic);
  }
  if (analysis.has_errors()) return false;
  if (analysis.schema.open) {
    call.log().note(cat("Not all of the columns of ", table_name(node), " are known",
                        analysis.cause.empty() ? "" : ": ", analysis.cause, '.'),
                    Level::kWarn);
  }
  return true;
}

void require_clean_analysis(CommandCall& call, const std::vector<NodeId>& nodes) {
  const Snapshot& snapshot = call.snapshot();
  const ProjectAnalysis analysis = analyze_nodes(call, snapshot, nodes);
  std::vector<Diagnostic> errors;
  for (Diagnostic& diagnostic : under_warning_policy(call, analysis.diagnostics(snapshot.manifest, nodes))) {
    if (diagnostic.severity == Severity::kError) {
      errors.push_back(std::move(diagnostic));
    } else {
      print_diagnostic(call, diagnostic);
    }
  }
  if (errors.empty()) return;
  call.log().note("Nothing was run, because of --static-analysis strict.");
  call.fail(std::move(errors));
}

}  // namespace plait
