#pragma once

#include "run/nodes/job.h"
#include "run/publish/apply.h"
#include "run/publish/workbench.h"

namespace plait {

class ChangeDetector;
class Timekeeper;

// What the nodes of one apply share.
struct StageContext {
  const ApplyRequest& request;
  Workbench& bench;
  ChangeDetector& detector;
  Timekeeper& timekeeper;
  bool has_built_in_strategies = false;
  std::vector<Value> records;  // By NodeId: what the detector now says of a version that is reused.
};

// Reuses a version of the job's node, or builds one out of sight.
void stage_node(const Job& job, StageContext& context);

}  // namespace plait
