#pragma once

#include "sql/plan/analysis.h"
#include "workspace/workspace.h"

// What a project's SQL means, found without building anything. docs/analysis.md has the rules.
namespace plait {

struct ColumnInput {
  NodeId node = 0;
  std::string column;  // "*" for all the unlisted columns of an open schema.
  sql::LineageKind kind = sql::LineageKind::kCopy;

  bool operator==(const ColumnInput&) const = default;
};

struct ColumnOrigin {
  std::vector<ColumnInput> inputs;
  bool complete = true;  // False where something unknown feeds it too.
};

struct NodeAnalysis {
  enum class Outcome : uint8_t {
    kNotAsked,
    kAnalyzed,        // Parsed and bound. It may still have errors.
    kBroken,          // Its template or its syntax has an error.
    kNeedsWarehouse,  // Its template asks what only data can tell.
    kOpaque,          // Python, or text for a materialization that plait does not know.
  };

  Outcome outcome = Outcome::kNotAsked;
  std::string cause;  // Of kNeedsWarehouse and kOpaque.
  sql::TableSchema schema{.open = true};
  bool may_have_more = false;  // Its columns are probably all there are, but data or a hook may add some.
  bool is_volatile = false;

  std::vector<ColumnOrigin> origins;  // One for each column of the schema.
  ColumnOrigin rows;                  // What decides which rows there are.
  std::vector<NodeId> reads;
  std::vector<NodeId> passes_on;  // The open schemas whose unlisted columns it has too.

  std::vector<Diagnostic> diagnostics;

  bool has_errors() const;
  // By the exact name, or else by one that differs in case.
  std::optional<size_t> find_column(std::string_view name) const;
  std::string suggest_column(std::string_view name) const;  // " Did you mean 'x'?", or empty.
};

struct ProjectAnalysis {
  const sql::Dialect* dialect = nullptr;
  std::vector<NodeAnalysis> nodes;  // By NodeId.

  // Those of these nodes, of the sources that were needed and of on-run hooks; sorted by severity and place.
  std::vector<Diagnostic> diagnostics(const Manifest& manifest, const std::vector<NodeId>& selected) const;
};

struct AnalysisOptions {
  bool may_connect = true;              // Otherwise the caches alone answer.
  AdapterListener* listener = nullptr;  // Hears the statements that are sent.
  bool checks_hooks = false;            // Of the wanted nodes, and of the run.
};

// Models, seeds, snapshots, sources, tests and analyses.
bool is_analyzable(const Node& node);

const sql::Dialect& dialect_of(const Adapter& adapter);

// Analyses the nodes and all that they read, on all cores. It holds no connection afterwards.
ProjectAnalysis analyze_project(const Configuration& configuration, const Manifest& manifest,
                                const std::vector<NodeId>& wanted, const AnalysisOptions& options = {});

}  // namespace plait
