#pragma once

#include "analysis/scope.h"

namespace plait {

// Once all that the node reads has been analysed. For any thread.
NodeAnalysis analyze_node(Scope& scope, const Node& node);

}  // namespace plait
