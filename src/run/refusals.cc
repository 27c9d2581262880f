#include "run/refusals.h"

#include <algorithm>

#include "adapter/relation.h"

namespace plait {
namespace {

// The ancestors that have no parents; if `directly`, only those that the node's own query names.
std::vector<NodeId> find_origins(const Manifest& manifest, const Node& node, bool directly) {
  std::vector<bool> seen(manifest.nodes.size());
  std::vector<NodeId> origins;
  std::vector<NodeId> pending = node.parents;
  while (!pending.empty()) {
    const Node& parent = manifest.nodes[pending.back()];
    pending.pop_back();
    if (seen[parent.id]) continue;
    seen[parent.id] = true;
    if (parent.parents.empty()) origins.push_back(parent.id);
    if (!directly || parent.is_ephemeral())
      pending.insert(pending.end(), parent.parents.begin(), parent.parents.end());
  }
  return origins;
}

bool overwrites_input(const Manifest& manifest, const Node& node, NodeId source) {
  const std::vector<NodeId> origins = find_origins(manifest, node, false);
  // Declaring an incremental model as a source is the usual way for its ancestors to see what it holds.
  // Its rows then come from somewhere else.
  const bool may_look_back = node.materialized() == "incremental" && origins.size() > 1;
  return std::ranges::count(may_look_back ? find_origins(manifest, node, true) : origins, source) > 0;
}

std::string describe(const Node& node) { return cat(resource_type_name(node.type), " '", node.name, "'"); }

std::optional<Diagnostic> find_clash(const Invocation& run, const Node& node, const Node& other) {
  if (other.type != ResourceType::kSource) {
    // A pair that is wholly selected is reported once.
    if (other.id == node.id || (run.is_selected(other) && other.id < node.id)) return std::nullopt;
    return make_error(
        ErrorKind::kCompilation,
        cat("The ", describe(node), " and the ", describe(other), " (", other.original_file_path,
            ") would be built as ", node.relation_name, " and ", other.relation_name,
            ", which are one relation where letter case is ignored. Give one another alias or "
            "schema."),
        node.location);
  }
  if (!overwrites_input(run.manifest, node, other.id)) return std::nullopt;
  return make_error(ErrorKind::kCompilation,
                    cat("The ", describe(node), " would overwrite ", node.relation_name, ", the source '",
                        other.details["source_name"].str(), '.', other.name,
                        "' that it reads. Give it another alias or schema."),
                    node.location);
}

bool replaces_rows(const Node& node) {
  static const Strings kReplacing = {"view", "table", "materialized_view", "external", "seed"};
  return node.is_refable() && includes(kReplacing, node.materialized());
}

}  // namespace

std::vector<Diagnostic> find_clashing_relations(const Invocation& run) {
  const Adapter& adapter = run.services.adapter();
  StringMap<std::vector<const Node*>> by_relation;
  for (const Node& node : run.manifest.nodes) {
    const bool has_relation =
        node.type == ResourceType::kSource || (node.is_refable() && !node.is_ephemeral());
    if (has_relation && !node.relation_name.empty())
      by_relation[relation_key(adapter, node)].push_back(&node);
  }
  std::vector<Diagnostic> errors;
  for (const NodeId id : run.request.selected) {
    const Node& node = run.manifest.nodes[id];
    if (!node.is_refable() || node.is_ephemeral()) continue;
    for (const Node* other : by_relation[relation_key(adapter, node)]) {
      if (auto clash = find_clash(run, node, *other)) errors.push_back(std::move(*clash));
    }
  }
  return errors;
}

std::vector<Diagnostic> find_endangered_history(const Invocation& run, Session& session) {
  std::vector<Diagnostic> errors;
  if (run.request.full_refresh) return errors;
  for (const NodeId id : run.request.selected) {
    const Node& node = run.manifest.nodes[id];
    if (!replaces_rows(node) || run.refreshes_fully(node)) continue;
    const Value record = run.history.find(node);
    if (record.is_none()) continue;
    const Value existing = session.get_relation(node.database, node.schema, node.alias);
    if (existing.is_none() || relation_data(existing).type != "table") continue;
    errors.push_back(
        make_error(ErrorKind::kRuntime,
                   cat(node.relation_name, " was last built as materialized='", record["materialized"].str(),
                       "', and building it as a ", node.materialized(),
                       " would discard the rows that it has gathered. Restore that setting, or run with "
                       "--full-refresh."),
                   node.location));
  }
  return errors;
}

}  // namespace plait
