#pragma once

#include "load/properties/property_file.h"

namespace plait {

// The last stage: every node is in the manifest, and edges and whole-project rules remain.
struct Linker {
  Loading& loading;
  std::vector<const Entry*> origins;  // By NodeId; null for a node from a file of its own.

  // Where to point for a mistake in this node.
  Location locate(const Node& node) const;
  void fail(const Node& node, std::string message) const { loading.fail(std::move(message), locate(node)); }
};

// Turns refs, sources, metrics and functions into edges.
void link_dependencies(const Linker& linker);
void link_semantic_layer(const Linker& linker);
void infer_primary_keys(Manifest& manifest);

void check_graph(const Linker& linker);
void check_configs(const Linker& linker);

}  // namespace plait
