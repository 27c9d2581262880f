#include "analysis/lineage.h"

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "cli/output/lineage_text.h"
#include "cli/output/node_events.h"

namespace plait {
namespace {

constexpr size_t kNamesShown = 5;

// A name may have dots on either side.
std::pair<const Node*, std::string> find_subject(const Manifest& manifest, const std::string& written) {
  if (!contains(written, ".") || written.ends_with('.'))
    refuse_usage("lineage needs a column, as MODEL.COLUMN.");
  for (size_t dot = written.rfind('.'); dot != std::string::npos && dot > 0;
       dot = written.rfind('.', dot - 1)) {
    if (const Node* node = find_table(manifest, written.substr(0, dot)))
      return {node, written.substr(dot + 1)};
  }
  refuse_unknown_table(manifest, written.substr(0, written.rfind('.')));
}

std::vector<NodeId> with_descendants(const Manifest& manifest, NodeId start) {
  std::vector<bool> seen(manifest.nodes.size());
  std::vector<NodeId> nodes = {start};
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const NodeId child : manifest.nodes[nodes[i]].children) {
      if (!seen[child] && manifest.nodes[child].is_refable()) nodes.push_back(child);
      seen[child] = true;
    }
  }
  return nodes;
}

void require_column(const Node& node, const NodeAnalysis& analysis, std::string_view column) {
  if (analysis.schema.open || analysis.find_column(column)) return;
  Strings names;
  for (const sql::ColumnSchema& each : analysis.schema.columns) names.push_back(each.name);
  refuse_usage(cat(table_name(node), " has no column '", column, "'.", did_you_mean(column, names)));
}

void report_incomplete(CommandCall& call, const Manifest& manifest, const std::vector<NodeId>& nodes) {
  if (nodes.empty()) return;
  Strings names;
  for (size_t i = 0; i < std::min(nodes.size(), kNamesShown); ++i)
    names.push_back(table_name(manifest.nodes[nodes[i]]));
  call.log().note(
      cat("This lineage may be incomplete: not all is known of ", join(names, ", "),
          nodes.size() > kNamesShown ? cat(" and ", nodes.size() - kNamesShown, " more") : "", '.'),
      Level::kWarn);
}

}  // namespace

bool show_lineage(CommandCall& call) {
  const Snapshot& snapshot = call.snapshot();
  const Manifest& manifest = snapshot.manifest;
  const auto [node, column] = find_subject(manifest, call.flags().text("column"));
  const bool downstream = call.flags().on("downstream");
  const Direction direction = downstream ? Direction::kDownstream : Direction::kUpstream;
  const ProjectAnalysis analysis = analyze_nodes(
      call, snapshot, downstream ? with_descendants(manifest, node->id) : std::vector{node->id});
  require_column(*node, analysis.nodes[node->id], column);
  const Lineage lineage = trace_column(analysis, node->id, column, direction);
  print_result(call, format_lineage(manifest, lineage, direction, call.flags().text("output")));
  report_incomplete(call, manifest, lineage.incomplete);
  return !analysis.nodes[node->id].has_errors() || report_gaps(call, *node, analysis.nodes[node->id]);
}

}  // namespace plait
