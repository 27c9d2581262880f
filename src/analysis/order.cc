#include "analysis/order.h"

#include <algorithm>

#include "analysis/project_analysis.h"

namespace plait {

template <typename Visit>
void NodeOrder::each_input(NodeId id, const Visit& visit) const {
  for (const NodeId parent : manifest_.nodes[id].parents) {
    if (is_analyzable(manifest_.nodes[parent])) visit(parent);
  }
  if (const std::optional<NodeId> builder = builder_of(id)) visit(*builder);
  for (auto [each, end] = named_inputs_.equal_range(id); each != end; ++each) visit(each->second);
}

NodeOrder::NodeOrder(const Manifest& manifest, const RelationIndex& relations,
                     const std::vector<NodeId>& wanted)
    : manifest_(manifest), wanted_(wanted) {
  for (const Node& node : manifest.nodes) {
    const Node* builder = node.type == ResourceType::kSource ? relations.builder_of(node) : nullptr;
    // A model may be declared as a source so that its own ancestors can read it.
    if (builder != nullptr && std::ranges::count(with_inputs({builder->id}), node.id) == 0) {
      builders_.emplace(node.id, builder->id);
    }
  }
  std::erase_if(wanted_, [&](NodeId id) { return !is_analyzable(manifest.nodes[id]); });
  arrange();
}

void NodeOrder::arrange() {
  waves.clear();
  sources.clear();
  wave_of_.assign(manifest_.nodes.size(), UINT32_MAX);
  const std::vector<NodeId> needed = with_inputs(wanted_);
  for (const NodeId id : needed) {
    if (manifest_.nodes[id].type == ResourceType::kSource && !builder_of(id)) sources.push_back(id);
  }
  std::ranges::sort(sources);
  form_waves(needed);
}

std::optional<NodeId> NodeOrder::builder_of(NodeId source) const {
  const auto found = builders_.find(source);
  return found == builders_.end() ? std::nullopt : std::optional(found->second);
}

void NodeOrder::note_miss(NodeId reader, NodeId table) const {
  const std::lock_guard lock(mutex_);
  missed_.emplace(reader, table);
}

std::vector<NodeId> NodeOrder::add_missed_inputs() {
  std::vector<NodeId> readers;
  StringSet schemas;
  for (const auto& [reader, table] : std::exchange(missed_, {})) {
    if (std::ranges::count(with_inputs({table}), reader) > 0) continue;
    named_inputs_.emplace(reader, table);
    readers.push_back(reader);
    if (wave_of_[table] == UINT32_MAX) schemas.insert(manifest_.nodes[table].schema);
  }
  // A template that names one seed is apt to name its neighbours next, and each would cost a try.
  for (const Node& node : manifest_.nodes) {
    if (schemas.contains(node.schema) && is_given(node)) wanted_.push_back(node.id);
  }
  if (!readers.empty()) arrange();
  return readers;
}

bool NodeOrder::has_input_among(NodeId id, const std::vector<bool>& nodes) const {
  bool found = false;
  each_input(id, [&](NodeId input) { found = found || nodes[input]; });
  return found;
}

// A seed, or a source that no model builds.
bool NodeOrder::is_given(const Node& node) const {
  const ResourceType type = manifest_.nodes[builder_of(node.id).value_or(node.id)].type;
  return type == ResourceType::kSeed || type == ResourceType::kSource;
}

std::vector<NodeId> NodeOrder::with_inputs(std::vector<NodeId> nodes) const {
  std::vector<bool> seen(manifest_.nodes.size());
  std::vector<NodeId> all;
  while (!nodes.empty()) {
    const NodeId id = nodes.back();
    nodes.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    all.push_back(id);
    each_input(id, [&](NodeId input) { nodes.push_back(input); });
  }
  return all;
}

// Nodes on a cycle, which the loader has reported, are in no wave.
void NodeOrder::form_waves(const std::vector<NodeId>& needed) {
  std::vector<uint32_t> waiting(manifest_.nodes.size());
  std::vector<std::vector<NodeId>> readers(manifest_.nodes.size());
  std::vector<NodeId> next;
  for (const NodeId id : needed) {
    each_input(id, [&](NodeId input) {
      ++waiting[id];
      readers[input].push_back(id);
    });
    if (waiting[id] == 0) next.push_back(id);
  }
  while (!next.empty()) {
    // Given tables come first, since a model may name one without a ref().
    const auto rest = std::ranges::partition(next, [&](NodeId id) { return is_given(manifest_.nodes[id]); });
    const auto end = rest.begin() == next.begin() ? next.end() : rest.begin();
    std::vector<NodeId> ready(next.begin(), end);
    next.erase(next.begin(), end);
    std::ranges::sort(ready);
    for (const NodeId id : ready) {
      wave_of_[id] = static_cast<uint32_t>(waves.size());
      for (const NodeId reader : readers[id]) {
        if (--waiting[reader] == 0) next.push_back(reader);
      }
    }
    waves.push_back(std::move(ready));
  }
}

}  // namespace plait
