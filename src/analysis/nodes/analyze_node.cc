#include "analysis/nodes/analyze_node.h"

#include <algorithm>

#include "analysis/nodes/branch.h"
#include "analysis/nodes/declared_columns.h"
#include "analysis/nodes/external_files.h"
#include "analysis/nodes/tests.h"
#include "base/interrupt.h"
#include "context/node_context.h"

namespace plait {
namespace {

using Outcome = NodeAnalysis::Outcome;

template <typename T>
void add_missing(std::vector<T>& items, const std::vector<T>& more) {
  for (const T& item : more) {
    if (std::ranges::find(items, item) == items.end()) items.push_back(item);
  }
}

void merge(ColumnOrigin& origin, const ColumnOrigin& other) {
  add_missing(origin.inputs, other.inputs);
  origin.complete = origin.complete && other.complete;
}

// The first build decides the columns. A later one adds its mistakes and its inputs.
void add_later_build(NodeAnalysis& first, const NodeAnalysis& later) {
  for (Diagnostic diagnostic : later.diagnostics) {
    const auto is_same = [&](const Diagnostic& other) {
      return other.code == diagnostic.code && other.location.offset == diagnostic.location.offset;
    };
    if (std::ranges::any_of(first.diagnostics, is_same)) continue;
    diagnostic.message += " This is when its table already exists.";
    first.diagnostics.push_back(std::move(diagnostic));
  }
  if (later.outcome != Outcome::kAnalyzed) first.rows.complete = false;
  merge(first.rows, later.rows);
  add_missing(first.reads, later.reads);
  first.is_volatile = first.is_volatile || later.is_volatile;
  for (size_t i = 0; i < later.origins.size(); ++i) {
    const std::optional<size_t> own = first.find_column(later.schema.columns[i].name);
    if (own) merge(first.origins[*own], later.origins[i]);
    first.may_have_more = first.may_have_more || !own;
  }
}

// With a strategy that neither the adapter nor a macro provides, a later build stops before it sends the SQL.
bool has_unknown_strategy(const Scope& scope, const Node& node) {
  const std::string name = node.config["incremental_strategy"].string_or();
  if (node.materialized() != "incremental" || name.empty() || name == "replace_where") return false;
  return find_macro(scope.services, cat("get_incremental_", replace_all(name, "+", "_"), "_sql")) == nullptr;
}

bool has_constraints(const Node& node) {
  return node.config["contract"]["enforced"].truthy() || node.config["post-hook"].truthy();
}

NodeAnalysis analyze_sql(Scope& scope, const Node& node) {
  Tables tables(scope, node, nullptr);
  const Rendering rendering = render_node(scope, tables);
  Branch branch = analyze_branch(scope, tables, rendering);
  NodeAnalysis& analysis = branch.analysis;
  const bool is_altered = !node.is_ephemeral() && scope.hooks.may_alter(node);
  check_declared_columns(scope, node, branch.places, is_altered, analysis);
  if (node.materialized() == "external") adopt_file_types(scope, node, analysis.schema);
  // A snapshot is never rebuilt, so it keeps the columns that its query no longer gives.
  analysis.may_have_more = analysis.may_have_more || is_altered || node.type == ResourceType::kSnapshot;
  analysis.schema.keyless = !has_constraints(node);

  if (rendering.record.asked_about_itself) {
    Tables later_tables(scope, node, &analysis);
    const Rendering later = render_node(scope, later_tables);
    if (later.error || later.sql != rendering.sql) {
      NodeAnalysis next = analyze_branch(scope, later_tables, later).analysis;
      if (next.has_errors() && has_unknown_strategy(scope, node)) {
        for (Diagnostic& diagnostic : next.diagnostics) diagnostic.severity = Severity::kWarning;
      }
      add_later_build(analysis, next);
    }
  }
  return std::move(analysis);
}

NodeAnalysis analyze_seed(Scope& scope, const Node& seed) {
  NodeAnalysis analysis{.outcome = Outcome::kAnalyzed};
  try {
    analysis.schema = read_seed_schema(scope, seed);
  } catch (const Error& error) {
    throw_if_interrupted();
    analysis.outcome = Outcome::kBroken;
    Diagnostic& diagnostic = analysis.diagnostics.emplace_back(error.diagnostic());
    diagnostic.code = "seed";
    if (!diagnostic.location) diagnostic.location = seed.location;
  }
  analysis.may_have_more = scope.hooks.may_alter(seed);
  analysis.schema.keyless = !has_constraints(seed);
  check_declared_columns(scope, seed, {}, analysis.may_have_more, analysis);
  return analysis;
}

NodeAnalysis analyze_source(const Scope& scope, const Node& source) {
  const std::optional<NodeId> builder = scope.order.builder_of(source.id);
  if (!builder) return scope.sources.analyze(source);
  const NodeAnalysis& built = scope.nodes[*builder];
  // A team declares its own table as a source when that outlives the code.
  const bool is_seed = scope.manifest.nodes[*builder].type == ResourceType::kSeed;
  return {.outcome = Outcome::kAnalyzed,
          .schema = built.schema,
          .may_have_more = built.may_have_more || !is_seed};
}

NodeAnalysis analyze_python(const Scope& scope, const Node& model) {
  NodeAnalysis analysis{.outcome = Outcome::kOpaque,
                        .cause = "it is written in Python",
                        .schema = declared_schema(scope.services, model, scope.dialect),
                        .rows = {.complete = false},
                        .reads = model.parents};
  analysis.schema.open = true;
  analysis.origins.resize(analysis.schema.columns.size(), {.complete = false});
  return analysis;
}

}  // namespace

NodeAnalysis analyze_node(Scope& scope, const Node& node) {
  if (node.type == ResourceType::kUnitTest) return analyze_unit_test(scope, node);
  if (node.is_generic_test()) return analyze_generic_test(scope, node);
  if (node.is_python) return analyze_python(scope, node);
  if (node.type != ResourceType::kSeed && node.type != ResourceType::kSource) return analyze_sql(scope, node);
  NodeAnalysis table =
      node.type == ResourceType::kSeed ? analyze_seed(scope, node) : analyze_source(scope, node);
  table.origins.resize(table.schema.columns.size());
  return table;
}

}  // namespace plait
