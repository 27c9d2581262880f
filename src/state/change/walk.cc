#include "state/change/walk.h"

#include <algorithm>

#include "analysis/project_analysis.h"
#include "state/change/hooks.h"

namespace plait {

const Signature& Settled::signature() const {
  std::call_once(parsed_, [this] { signature_ = seen_in(record); });
  return signature_;
}

Walk::Walk(Services& shared, ChangeDetector::Mode mode)
    : services(shared),
      manifest(shared.manifest()),
      dialect(dialect_of(shared.adapter())),
      is_predicting(mode == ChangeDetector::Mode::kPredicting),
      relations(manifest, shared.adapter().default_database()),
      written_by_hooks(find_written_by_hooks(manifest)),
      renderer(shared),
      overrides(shared),
      files(shared.configuration().root().target_path),
      memo(shared.adapter(), shared.configuration().root().target_path, "sources"),
      settled_(manifest.nodes.size()) {}

std::shared_ptr<const Settled> Walk::settled(const Node& node) {
  const std::lock_guard lock(mutex_);
  return settled_[node.id];
}

void Walk::settle(const Node& node, std::shared_ptr<const Settled> outcome) {
  const std::lock_guard lock(mutex_);
  settled_[node.id] = std::move(outcome);
}

std::vector<const Node*> Walk::inputs_of(const Node& node) const {
  std::vector<const Node*> inputs;
  std::vector<NodeId> reached = node.parents;
  for (size_t i = 0; i < reached.size(); ++i) {
    const Node* parent = &manifest.nodes[reached[i]];
    if (parent->type == ResourceType::kSource) parent = relations.builder_of(*parent);
    if (parent == nullptr || parent->id == node.id) continue;
    if (!parent->is_ephemeral()) {
      inputs.push_back(parent);
      continue;
    }
    for (const NodeId id : parent->parents) {
      if (std::ranges::count(reached, id) == 0) reached.push_back(id);
    }
  }
  return inputs;
}

bool Walk::comes_after(const Node& node, const Node& earlier) const {
  if (std::ranges::count(node.parents, earlier.id) > 0) return true;
  std::vector<const Node*> pending = {&node};
  std::unordered_set<const Node*> seen;
  for (size_t i = 0; i < pending.size(); ++i) {
    for (const Node* input : inputs_of(*pending[i])) {
      if (input == &earlier) return true;
      if (seen.insert(input).second) pending.push_back(input);
    }
  }
  return false;
}

Digest Walk::session_settings(Session& session) {
  const std::lock_guard lock(session_mutex_);
  if (!session_) {
    session_ = Digest().with(kUnseen);
    session.attempt([&] { session_ = digest_session(session); });
  }
  return *session_;
}

}  // namespace plait
