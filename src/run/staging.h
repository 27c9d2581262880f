#pragma once

#include "run/nodes/job.h"

namespace plait {

// Takes over a `build`, to do it out of sight and publish it afterwards.
class StagedBuild {
 public:
  virtual ~StagedBuild() = default;

  virtual void build(Invocation& run, const std::vector<NodeId>& nodes, RunOutcome& outcome) = 0;
  virtual void run_job(const Job& job) = 0;
  // For the project's own hooks; may be null.
  virtual Redirect* hook_redirect() = 0;
};

}  // namespace plait
