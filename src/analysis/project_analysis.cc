#include "analysis/project_analysis.h"

#include <algorithm>

#include "analysis/nodes/analyze_node.h"
#include "analysis/order.h"
#include "base/interrupt.h"
#include "base/parallel.h"

namespace plait {
namespace {

void analyze_waves(Scope& scope) {
  for (const std::vector<NodeId>& wave : scope.order.waves) {
    parallel_for(wave.size(), [&](size_t i) {
      throw_if_interrupted();
      scope.nodes[wave[i]] = analyze_node(scope, scope.manifest.nodes[wave[i]]);
    });
  }
  scope.sources.add_warnings(scope.places, scope.nodes);
}

// A stale answer must never be the cause of an error. Returns whether any was stale.
bool refresh_behind_errors(Scope& scope) {
  std::vector<NodeId> failed;
  for (NodeId id = 0; id < scope.nodes.size(); ++id) {
    const NodeAnalysis& node = scope.nodes[id];
    if (node.outcome == NodeAnalysis::Outcome::kAnalyzed && node.has_errors()) failed.push_back(id);
  }
  if (failed.empty() || !scope.reader.may_connect()) return false;
  const std::vector<NodeId> suspects = scope.order.with_inputs(failed);
  const bool schemas_changed = scope.sources.refresh(suspects);
  return scope.reader.ask_again(suspects) || schemas_changed;
}

}  // namespace

bool NodeAnalysis::has_errors() const {
  return std::ranges::count(diagnostics, Severity::kError, &Diagnostic::severity) > 0;
}

std::optional<size_t> NodeAnalysis::find_column(std::string_view name) const {
  std::optional<size_t> similar;
  for (size_t i = 0; i < schema.columns.size(); ++i) {
    if (schema.columns[i].name == name) return i;
    if (!similar && equals_ignoring_case(schema.columns[i].name, name)) similar = i;
  }
  return similar;
}

std::vector<Diagnostic> ProjectAnalysis::diagnostics(const Manifest& manifest,
                                                     const std::vector<NodeId>& selected) const {
  Diagnostics all;
  const auto add = [&](NodeId id) {
    for (const Diagnostic& diagnostic : nodes[id].diagnostics) all.add(diagnostic);
  };
  std::ranges::for_each(selected, add);
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kSource) add(node.id);
  }
  return all.take();
}

bool is_analyzable(const Node& node) {
  if (node.type == ResourceType::kTest) return node.enabled() && !node.is_generic_test();
  return node.is_refable() || node.type == ResourceType::kSource || node.type == ResourceType::kAnalysis;
}

const sql::Dialect& dialect_of(const Adapter& adapter) {
  if (const sql::Dialect* dialect = sql::find_dialect(adapter.type())) return *dialect;
  throw Error(ErrorKind::kRuntime, cat("plait cannot analyse the SQL of ", adapter.type(), "."));
}

ProjectAnalysis analyze_project(const Configuration& configuration, const Manifest& manifest,
                                const std::vector<NodeId>& wanted, const AnalysisOptions& options) {
  Scope scope(configuration, manifest, wanted, options);
  scope.sources.load(scope.order.sources);
  analyze_waves(scope);
  if (refresh_behind_errors(scope)) analyze_waves(scope);
  throw_if_interrupted();
  return {&scope.dialect, std::move(scope.nodes)};
}

}  // namespace plait
