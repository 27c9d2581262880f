#pragma once

#include "adapter/relation.h"
#include "workspace/workspace.h"

namespace plait::local {

struct SampleRequest {
  std::vector<NodeId> nodes;  // The sources among them and behind them are sampled.
  size_t most_rows = 0;
  std::optional<std::pair<Instant, Instant>> window;  // For the sources that have a time column.
  bool again = false;                                 // Even where there is a sample.
  AdapterListener* listener = nullptr;
};

struct Sample {
  const Node* source = nullptr;
  std::string path;
  bool was_kept = false;
  size_t rows = 0;
  bool is_windowed = false;
  std::optional<Diagnostic> error;
};

// Copies rows from the target, in read-only transactions. Throws if it cannot be reached.
void pull_samples(Snapshot& snapshot, const SampleRequest& request,
                  const std::function<void(const Sample&)>& done);

}  // namespace plait::local
