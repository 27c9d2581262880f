#pragma once

#include "run/publish/workbench.h"
#include "state/change/detector.h"

// What `plan` and `apply` both ask of a slot.
namespace plait {

// The versions that could serve it. The first is its base, and may be null.
std::vector<const NodeVersion*> candidates_for(const Workbench& bench, const Slot& slot);

// Tells the detector that those which are not selected stay as they are.
void assume_unselected(Workbench& bench, const std::vector<NodeId>& selected, ChangeDetector& detector);

bool has_grants_or_comments(const Node& node);
bool has_foreign_keys(const Node& node);
bool starts_anew(const Node& node, bool full_refresh);  // Whatever rows its table has gathered.
// Why it is built whatever has changed, or empty.
std::string forced_reason(const Slot& slot, bool full_refresh);

struct Hazard {
  std::string message;
  bool refused = false;  // `apply` does not start. Otherwise it destroys something that it was asked to.
};
std::vector<Hazard> hazards_of(const Workbench& bench, const Slot& slot, bool full_refresh);

}  // namespace plait
