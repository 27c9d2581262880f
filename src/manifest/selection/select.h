#pragma once

#include "manifest/selection/methods.h"

namespace plait {

struct SelectionRequest {
  Strings select;
  Strings exclude;
  std::string selector;  // A name in selectors.yml, which takes the place of the two above.
  Indirect indirect = Indirect::kEager;
  NodeTest wanted;  // The nodes that the command can use.
};

// The selector marked `default: true`, or empty.
std::string default_selector(const Manifest& manifest);

// In ascending order.
std::vector<NodeId> select_nodes(const SelectionScope& scope, const SelectionRequest& request);

}  // namespace plait
