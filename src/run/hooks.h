#pragma once

#include "run/invocation.h"

// A project's on-run-start and on-run-end hooks. Each function adds a result for each hook; after one
// has failed, the rest are skipped.
namespace plait {

// Whether all succeeded.
bool run_start_hooks(Invocation& run, std::vector<NodeResult>& results);

void run_end_hooks(Invocation& run, std::vector<NodeResult>& results);

}  // namespace plait
