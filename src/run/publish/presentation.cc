#include "run/publish/presentation.h"

#include "adapter/relation.h"
#include "run/publish/candidates.h"

namespace plait {

std::vector<Unpresented> find_unpresented(const Invocation& run, const StageContext& context) {
  std::vector<Unpresented> nodes;
  for (const Slot& slot : context.bench.slots()) {
    const Node& node = *slot.node;
    if (!context.request.environment.empty() || !run.is_selected(node) || !has_grants_or_comments(node) ||
        slot.chosen->form == Form::kNone)
      continue;
    const Value& reused = context.records[node.id];
    const bool is_stale = reused.is_none()
                              ? slot.chosen->form == Form::kPatch
                              : !slot.chosen->live || slot.chosen->presented != Record(reused).presentation();
    if (is_stale && slot.chosen->form != Form::kRoutine) nodes.push_back({&node, slot.chosen->live});
  }
  return nodes;
}

void present(Invocation& run, Site& site, const Unpresented& each) {
  const Node& node = *each.node;
  NodeVersion& version = site.state.versions.at(site.state.current(kProduction, site.place_of(node).key)->id);
  RelationData relation = relation_data(relation_of(run.services, node));
  relation.type = version.has_rows()                           ? "table"
                  : node.materialized() == "materialized_view" ? "materialized_view"
                                                               : "view";
  CompiledNode unused;
  const List arguments = {make_relation(std::move(relation))};
  try {
    Step(run, node, site.session, unused)->call("plait_present", {.positional = arguments});
  } catch (const Error& error) {
    throw Error(error.diagnostic().kind, cat("The grants or comments of ", node.name, ": ", error.what()),
                node.location);
  }
  version.presented = Record(version.record).presentation();
  if (!each.stays || !node.config["grants"].truthy()) return;
  // No publication made this change, so no rollback undoes it.
  const std::string grants = site.storage->present_grants(version.place);
  for (auto& [id, other] : site.state.versions) {
    if (other.place.key == version.place.key && other.was_live && !other.live && other.form != Form::kPatch)
      other.finishing.push_back(grants);
  }
}

}  // namespace plait
