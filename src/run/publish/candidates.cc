#include "run/publish/candidates.h"

#include <algorithm>

#include "adapter/warehouse.h"

namespace plait {
namespace {

bool declares_foreign_key(const Value& owner) {
  return std::ranges::any_of(owner["constraints"].items(),
                             [](const Value& constraint) { return constraint["type"] == "foreign_key"; });
}

// What cannot be built out of sight, or empty.
std::string find_obstacle(const Workbench& bench, const Slot& slot) {
  const Node& node = *slot.node;
  const Site& site = bench.site();
  const Adapter& adapter = site.services.adapter();
  if (node.database && !equals_ignoring_case(*node.database, adapter.default_database()))
    return cat("it is in the database '", *node.database, "', and one transaction writes only to one");
  if (node.materialized() == "external") return "materialized='external' writes its files at once";
  if (site.storage->moves_by_copying() && has_foreign_keys(node))
    return "a foreign key ties a DuckDB table to the schema that it was made in";
  if (node.type == ResourceType::kSnapshot && slot.base != nullptr && slot.base->form == Form::kView)
    return "its relation is a view, which a snapshot never replaces";
  const std::string schema = schema_in(bench.environment(), slot.place.schema);
  const size_t longest = site.session.warehouse().traits().relations.max_name_length;
  if (longest > 0 && schema.size() > longest)
    return cat("the name ", schema, " is longer than ", longest, " bytes");
  return {};
}

// What it has gathered under another name.
const NodeVersion* find_elsewhere(const Workbench& bench, const Node& node) {
  for (const auto& [id, version] : bench.site().state.versions) {
    if (version.live && version.accumulates && version.node == node.unique_id) return &version;
  }
  return nullptr;
}

}  // namespace

void assume_unselected(Workbench& bench, const std::vector<NodeId>& selected, ChangeDetector& detector) {
  const std::unordered_set<NodeId> asked(selected.begin(), selected.end());
  for (const Slot& slot : bench.slots()) {
    if (!asked.contains(slot.node->id) && slot.base != nullptr && owns_relation(*slot.node))
      detector.assume(*slot.node, Record(slot.base->record));
  }
}

bool has_grants_or_comments(const Node& node) {
  return node.is_refable() && (node.config["grants"].truthy() || node.config["persist_docs"].truthy());
}

bool has_foreign_keys(const Node& node) {
  const auto column_has_one = [](const Dict::Entry& column) { return declares_foreign_key(column.value); };
  return node.config["contract"]["enforced"].truthy() && node.materialized() != "view" &&
         (declares_foreign_key(node.details) || std::ranges::any_of(node.columns.entries(), column_has_one));
}

std::vector<const NodeVersion*> candidates_for(const Workbench& bench, const Slot& slot) {
  std::vector<const NodeVersion*> candidates{slot.base};
  const std::string base = slot.base != nullptr && slot.base->has_rows() ? slot.base->id : "";
  for (const NodeVersion* version : bench.versions_of(slot)) {
    if (version == slot.base || version->lost || version->record.is_none()) continue;
    // Gathered rows are only ever added to, never swapped for another history.
    if (version->origin == base || (version->origin.empty() && !accumulates(*slot.node)))
      candidates.push_back(version);
  }
  return candidates;
}

bool starts_anew(const Node& node, bool full_refresh) {
  const Value& chosen = node.config["full_refresh"];
  return node.type != ResourceType::kSnapshot && (chosen.is_none() ? full_refresh : chosen.truthy());
}

std::string forced_reason(const Slot& slot, bool full_refresh) {
  const Node& node = *slot.node;
  if (accumulates(node) && starts_anew(node, full_refresh)) return "a full refresh is asked for";
  if (node.type == ResourceType::kTest && node.config["store_failures"].truthy())
    return "it stores its failures";
  return {};
}

std::vector<Hazard> hazards_of(const Workbench& bench, const Slot& slot, bool full_refresh) {
  const Node& node = *slot.node;
  if (!owns_relation(node)) return {};
  if (const std::string obstacle = find_obstacle(bench, slot); !obstacle.empty()) {
    return {{cat("`apply` cannot publish '", node.name, "': ", obstacle,
                 ". Leave it out with --exclude, and use `plait build` for it."),
             true}};
  }
  if (const NodeVersion* left =
          slot.base == nullptr && accumulates(node) ? find_elsewhere(bench, node) : nullptr) {
    return {{cat(node.relation_name, " starts from nothing. The rows that it has gathered stay in ",
                 bench.site().storage->sql(left->place), "; to go on from them, rename that table first.")}};
  }
  if (slot.base == nullptr || !slot.base->accumulates || !bench.environment().empty()) return {};
  if (starts_anew(node, full_refresh) || (full_refresh && !accumulates(node)))
    return {{cat(node.relation_name, " is built from nothing, without the rows that it has gathered.")}};
  if (accumulates(node)) return {};
  return {{cat(node.relation_name, " has gathered rows over time, and building it as a ", node.materialized(),
               " would discard them. Restore its materialization, or apply with --full-refresh."),
           true}};
}

}  // namespace plait
