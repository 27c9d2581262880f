#include "load/sqlmesh/table_index.h"

#include <algorithm>

#include "context/sqlmesh/macro_scope.h"

namespace plait {

const Node* TableIndex::find(const Strings& name) const {
  const auto namesakes = by_alias_.find(name.empty() ? "" : to_lower(name.back()));
  if (namesakes == by_alias_.end()) return nullptr;
  const auto fit = [&](const Node* node) { return fit_of_name(adapter_, name, *node); };
  const Node* best = std::ranges::max(namesakes->second, {}, fit);
  return fit(best) > 0 ? best : nullptr;
}

void add_reference(Node& node, const Node& target, const Location& location) {
  if (target.type == ResourceType::kSource) {
    const SourceCall call{target.details["source_name"].str(), target.name, location};
    const auto is_same = [&](const SourceCall& other) {
      return other.source_name == call.source_name && other.table_name == call.table_name;
    };
    if (std::ranges::none_of(node.sources, is_same)) node.sources.push_back(call);
    return;
  }
  const RefCall call{target.name, target.package_name, target.details["version"], location};
  const auto is_same = [&](const RefCall& other) {
    return other.name == call.name && other.package == call.package && other.version == call.version;
  };
  if (std::ranges::none_of(node.refs, is_same)) node.refs.push_back(call);
}

}  // namespace plait
