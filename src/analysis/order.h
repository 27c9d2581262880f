#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "analysis/relation_index.h"

namespace plait {

// The nodes that an analysis needs, in waves: each reads only those of earlier waves.
class Order {
 public:
  Order(const Manifest& manifest, const RelationIndex& relations, const std::vector<NodeId>& wanted);

  std::vector<std::vector<NodeId>> waves;
  std::vector<NodeId> sources;  // Those that the project does not build itself.

  // The seed, model or snapshot that builds the table which this source names.
  std::optional<NodeId> builder_of(NodeId source) const;
  bool is_before(NodeId first, NodeId second) const { return wave_of_[first] < wave_of_[second]; }
  std::vector<NodeId> with_inputs(std::vector<NodeId> nodes) const;  // At any distance.

  // A template or its SQL has named a table whose turn has not come. For any thread.
  void note_miss(const Node& table) const;
  std::vector<NodeId> missed() const { return {missed_.begin(), missed_.end()}; }  // Of no wave.

 private:
  bool is_given(const Node& node) const;
  void form_waves(const std::vector<NodeId>& needed);
  template <typename Visit>
  void each_input(NodeId id, const Visit& visit) const;

  const Manifest& manifest_;
  std::unordered_map<NodeId, NodeId> builders_;
  std::vector<uint32_t> wave_of_;
  mutable std::mutex mutex_;
  mutable std::set<NodeId> missed_;
};

}  // namespace plait
