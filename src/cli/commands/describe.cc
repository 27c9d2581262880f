#include "analysis/lineage.h"
#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "cli/output/node_events.h"
#include "cli/output/rows_text.h"
#include "value/json.h"

namespace plait {
namespace {

std::vector<NodeId> nodes_to_describe(CommandCall& call) {
  const std::string name = call.flags().text("model");
  if (name.empty() != call.flags().on("select")) {
    refuse_usage("describe needs either the name of a model, seed, snapshot or source, or --select.");
  }
  if (name.empty()) return call.select(is_table);
  const Node* node = find_table(call.snapshot().manifest, name);
  if (node == nullptr) refuse_unknown_table(call.snapshot().manifest, name);
  return {node->id};
}

Value columns_value(const ProjectAnalysis& analysis, NodeId id) {
  List columns;
  for (const sql::ColumnSchema& column : analysis.nodes[id].schema.columns) {
    columns.push_back(
        Value::dict({{"name", column.name}, {"type", analysis.dialect->catalog().spell(column.type)}}));
  }
  return Value::list(std::move(columns));
}

std::string columns_grid(const Manifest& manifest, const ProjectAnalysis& analysis, NodeId id) {
  Rows rows{{"column", "type", "description"}};
  for (const sql::ColumnSchema& column : analysis.nodes[id].schema.columns) {
    std::string about = own_description(manifest.nodes[id], column.name);
    if (about.empty()) about = inherited_description(manifest, analysis, id, column.name);
    rows.values.push_back({column.name, analysis.dialect->catalog().spell(column.type).value_or("unknown"),
                           replace_all(trim(about), "\n", " ")});
  }
  return format_rows(rows);
}

}  // namespace

bool describe_tables(CommandCall& call) {
  const std::vector<NodeId> nodes = nodes_to_describe(call);
  const Manifest& manifest = call.snapshot().manifest;
  const ProjectAnalysis analysis = analyze_nodes(call, call.snapshot(), nodes);
  const bool as_json = call.flags().text("output") == "json";
  const bool is_selection = call.flags().on("select");
  Dict all;
  bool succeeded = true;
  for (const NodeId id : nodes) {
    const Node& node = manifest.nodes[id];
    if (as_json) {
      all.set(node.unique_id, columns_value(analysis, id));
    } else {
      print_result(call,
                   cat(is_selection ? table_name(node) + '\n' : "", columns_grid(manifest, analysis, id)));
    }
    succeeded = report_gaps(call, node, analysis.nodes[id]) && succeeded;
  }
  if (as_json)
    print_result(call,
                 to_json(is_selection ? Value(std::move(all)) : all.begin()->value, {.ascii_only = false}));
  return succeeded;
}

}  // namespace plait
