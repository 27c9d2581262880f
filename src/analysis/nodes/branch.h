#pragma once

#include "analysis/nodes/rendering.h"

namespace plait {

// What one render of a node comes to.
struct Branch {
  NodeAnalysis analysis;
  std::vector<Location> places;  // Of the columns, where a contract needs them.
};

// Binds the SQL. A problem stays an error only if it holds whatever was guessed on the way.
Branch analyze_branch(Scope& scope, Tables& tables, const Rendering& rendering);

}  // namespace plait
