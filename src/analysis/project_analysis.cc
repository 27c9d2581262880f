#include "analysis/project_analysis.h"

#include <algorithm>

#include "analysis/nodes/analyze_node.h"
#include "analysis/nodes/hooks.h"
#include "analysis/order.h"
#include "base/interrupt.h"
#include "base/parallel.h"

namespace plait {
namespace {

void add_hook_problems(Scope& scope, std::vector<NodeId> owners) {
  std::erase_if(owners, [&](NodeId id) { return !scope.manifest.nodes[id].is_refable(); });
  for (const Node& node : scope.manifest.nodes) {
    if (node.type == ResourceType::kOperation) owners.push_back(node.id);
  }
  std::vector<std::vector<Diagnostic>> found(owners.size());
  parallel_for(owners.size(),
               [&](size_t i) { found[i] = check_hooks(scope, scope.manifest.nodes[owners[i]]); });
  for (size_t i = 0; i < owners.size(); ++i) {
    NodeAnalysis& owner = scope.nodes[owners[i]];
    if (scope.manifest.nodes[owners[i]].type == ResourceType::kOperation) owner = {};
    std::ranges::move(found[i], std::back_inserter(owner.diagnostics));
  }
}

// Analyses the nodes that are stale or were never analysed, and all that read them.
void analyze_waves(Scope& scope, std::vector<bool> stale) {
  scope.stand_ins.forget_queries();
  for (std::vector<NodeId> wave : scope.order.waves) {
    for (const NodeId id : wave) {
      stale[id] = stale[id] || scope.nodes[id].outcome == NodeAnalysis::Outcome::kNotAsked ||
                  scope.order.has_input_among(id, stale);
    }
    std::erase_if(wave, [&](NodeId id) { return !stale[id]; });
    parallel_for(wave.size(), [&](size_t i) {
      throw_if_interrupted();
      scope.nodes[wave[i]] = analyze_node(scope, scope.manifest.nodes[wave[i]]);
    });
  }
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

void analyze_all(Scope& scope, const std::vector<NodeId>& wanted, const AnalysisOptions& options) {
  // Each try finds the tables that templates and SQL name without a ref(), up to the first that they lack.
  constexpr int kMostTries = 16;
  std::vector<bool> stale(scope.nodes.size(), true);
  for (int tries = 1;; ++tries) {
    scope.sources.load(scope.order.sources);
    analyze_waves(scope, std::move(stale));
    const std::vector<NodeId> readers =
        tries < kMostTries ? scope.order.add_missed_inputs() : std::vector<NodeId>();
    if (readers.empty()) break;
    stale.assign(scope.nodes.size(), false);
    for (const NodeId id : readers) stale[id] = true;
  }
  scope.sources.add_warnings(scope.places, scope.nodes);
  if (options.checks_hooks) add_hook_problems(scope, wanted);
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

std::string NodeAnalysis::suggest_column(std::string_view name) const {
  Strings names;
  for (const sql::ColumnSchema& column : schema.columns) names.push_back(to_lower(column.name));
  return did_you_mean(to_lower(name), names);
}

std::vector<Diagnostic> ProjectAnalysis::diagnostics(const Manifest& manifest,
                                                     const std::vector<NodeId>& selected) const {
  Diagnostics all;
  const auto add = [&](NodeId id) {
    for (const Diagnostic& diagnostic : nodes[id].diagnostics) all.add(diagnostic);
  };
  std::ranges::for_each(selected, add);
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kSource || node.type == ResourceType::kOperation) add(node.id);
  }
  return all.take();
}

bool is_analyzable(const Node& node) {
  if (node.type == ResourceType::kTest || node.type == ResourceType::kUnitTest) return node.enabled();
  return node.is_refable() || node.type == ResourceType::kSource || node.type == ResourceType::kAnalysis;
}

const sql::Dialect& dialect_of(const Adapter& adapter) {
  if (const sql::Dialect* dialect = sql::find_dialect(adapter.type())) return *dialect;
  throw Error(ErrorKind::kRuntime, cat("plait cannot analyse the SQL of ", adapter.type(), "."));
}

ProjectAnalysis analyze_project(const Configuration& configuration, const Manifest& manifest,
                                const std::vector<NodeId>& wanted, const AnalysisOptions& options) {
  Scope scope(configuration, manifest, wanted, options);
  analyze_all(scope, wanted, options);
  if (refresh_behind_errors(scope)) analyze_all(scope, wanted, options);
  throw_if_interrupted();
  return {&scope.dialect, std::move(scope.nodes)};
}

}  // namespace plait
