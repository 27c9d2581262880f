#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "analysis/relation_index.h"

namespace plait {

// The nodes that an analysis needs, in waves: each reads only those of earlier waves.
class NodeOrder {
 public:
  NodeOrder(const Manifest& manifest, const RelationIndex& relations, const std::vector<NodeId>& wanted);

  std::vector<std::vector<NodeId>> waves;
  std::vector<NodeId> sources;  // Those that the project does not build itself.

  // The seed, model or snapshot that builds the table which this source names.
  std::optional<NodeId> builder_of(NodeId source) const;
  bool is_before(NodeId first, NodeId second) const { return wave_of_[first] < wave_of_[second]; }
  std::vector<NodeId> with_inputs(std::vector<NodeId> nodes) const;  // At any distance.

  // The reader has named, without a ref() or source(), a table whose turn has not come. For any thread.
  void note_miss(NodeId reader, NodeId table) const;
  // Makes each such table an input of its reader, unless it is built from that. Returns those readers.
  std::vector<NodeId> add_missed_inputs();
  bool has_input_among(NodeId id, const std::vector<bool>& nodes) const;

 private:
  void arrange();
  bool is_given(const Node& node) const;
  void form_waves(const std::vector<NodeId>& needed);
  template <typename Visit>
  void each_input(NodeId id, const Visit& visit) const;

  const Manifest& manifest_;
  std::unordered_map<NodeId, NodeId> builders_;
  std::vector<NodeId> wanted_;
  std::unordered_multimap<NodeId, NodeId> named_inputs_;
  std::vector<uint32_t> wave_of_;
  mutable std::mutex mutex_;
  mutable std::set<std::pair<NodeId, NodeId>> missed_;
};

}  // namespace plait
