#include "run/publish/unselected_views.h"

namespace plait {

std::vector<Place> find_unchecked_views(const Invocation& run, Workbench& bench) {
  if (!bench.site().storage->moves_by_copying()) return {};
  std::vector<Place> views;
  std::vector<NodeId> reached;
  for (const Slot& slot : bench.slots()) {
    if (slot.chosen != slot.base && owns_relation(*slot.node)) reached.push_back(slot.node->id);
  }
  std::vector<bool> is_reached(run.manifest.nodes.size());
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const NodeId id : run.manifest.nodes[reached[i]].children) {
      const Node& child = run.manifest.nodes[id];
      const Slot* slot = bench.slot_of(child);
      const bool is_view = slot != nullptr && slot->chosen != nullptr && slot->chosen->form == Form::kView;
      if (is_reached[id] || !(is_view || child.is_ephemeral())) continue;
      is_reached[id] = true;
      reached.push_back(id);
      if (is_view && !run.is_selected(child))
        views.push_back({schema_in(bench.environment(), slot->place.schema), slot->place.name});
    }
  }
  return views;
}

void require_fit(const Site& site, const Place& view) {
  const std::string name = site.storage->sql(view);
  try {
    site.storage->columns_of(name);
  } catch (const Error& error) {
    throw Error(error.diagnostic().kind, cat(name, " does not fit what would be published: ", error.what()));
  }
}

}  // namespace plait
