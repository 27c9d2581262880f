#pragma once

#include "analysis/scope.h"

namespace plait {

// The mistakes in the queries and DML of a node's pre- and post-hooks, or of an on-run hook. Call it when all
// nodes have their columns. Nothing is reported that rests on data or on a guess.
std::vector<Diagnostic> check_hooks(Scope& scope, const Node& node);

}  // namespace plait
