#pragma once

#include "run/publish/apply.h"
#include "run/publish/candidates.h"
#include "state/change/detector.h"

namespace plait {

struct PreviewedNode {
  const Node* node = nullptr;
  Decision decision;
  std::string reused_from;  // Where the version is that it would take, unless it has that already.
  std::vector<Window> intervals;
  std::vector<Hazard> hazards;
  Strings notes;  // What its reason does not tell.
};

// What `apply` would do.
struct Preview {
  std::string environment;
  std::vector<PreviewedNode> nodes;  // Each after its parents.
  Strings left_behind;               // Published relations of nodes that the project no longer has.
};

// Writes nothing to the database, takes no lease and runs no hook.
Preview preview_apply(Services& services, const RunRequest& run, const ApplyRequest& request);

}  // namespace plait
