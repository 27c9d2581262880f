#pragma once

#include "run/artifacts/journal.h"

namespace plait {

// Runs the nodes, each after those above it, and adds a result for each that dbt reports. After
// --fail-fast or Ctrl-C, those that did not end are skipped. `journal` may be null.
void run_nodes(Invocation& run, const std::vector<NodeId>& nodes, Journal* journal,
               std::vector<NodeResult>& results);

// Reports them all as skipped.
void skip_nodes(Invocation& run, const std::vector<NodeId>& nodes, std::vector<NodeResult>& results);

}  // namespace plait
