#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "manifest/manifest.h"
#include "manifest/project.h"
#include "manifest/selection/spec.h"

namespace plait {

class SavedState;

// What a selection is made from.
struct SelectionScope {
  const Configuration& configuration;
  const Manifest& manifest;
  SavedState* state = nullptr;  // Null without --state.
  std::function<void(Diagnostic)> warn;
};

using NodeTest = std::function<bool(const Node&)>;

// Throws for a name that is no selection method.
void check_method_name(std::string_view name);

// For every method but `selector`, which needs the graph.
NodeTest make_node_test(const SelectionScope& scope, const Criterion& criterion);

// Whether manifest.json has it under "nodes".
inline bool is_parsed_node(const Node& node) { return node.type <= ResourceType::kSqlOperation; }

}  // namespace plait
