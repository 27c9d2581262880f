#pragma once

#include "analysis/project_analysis.h"

// What `check`, `describe`, `lineage` and `cache` share.
namespace plait {

class CommandCall;

AnalysisOptions analysis_options(CommandCall& call);
ProjectAnalysis analyze_nodes(CommandCall& call, const Snapshot& snapshot, const std::vector<NodeId>& nodes);

// Applies --warn-error and its options.
std::vector<Diagnostic> under_warning_policy(CommandCall& call, std::vector<Diagnostic> diagnostics);
void print_diagnostic(CommandCall& call, const Diagnostic& diagnostic);
void print_result(CommandCall& call, std::string text);

bool is_table(const Node& node);  // A model, seed, snapshot or source.
// The one that a user means by `name`, or null. Refuses an ambiguous name.
const Node* find_table(const Manifest& manifest, std::string_view name);
[[noreturn]] void refuse_unknown_table(const Manifest& manifest, std::string_view name);

// Prints the node's errors, or else says why its columns are known only in part. False with errors.
bool report_gaps(CommandCall& call, const Node& node, const NodeAnalysis& analysis);

// Ends the command if the analysis of these nodes finds an error.
void require_clean_analysis(CommandCall& call, const std::vector<NodeId>& nodes);

}  // namespace plait
