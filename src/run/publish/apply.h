#pragma once

#include <memory>

#include "run/staging.h"

namespace plait {

struct Restatement {
  std::vector<NodeId> nodes;  // Their descendants follow.
  Window window;
};

struct ApplyRequest {
  std::string environment;  // Empty for production.
  std::optional<Restatement> restatement;
};

struct ApplyOutcome {
  bool published = false;
  bool changed = false;  // Otherwise the environment already had all that it has now.
  int64_t publication = 0;
  Strings built;  // Unique ids, tests aside.
  Strings reused;
  size_t presented = 0;  // Relations that stay, with other grants or comments.
  Strings advice;        // After a failure.
};

// For RunRequest::staging of a `build`. Both arguments must outlive it.
std::unique_ptr<StagedBuild> make_apply(const ApplyRequest& request, ApplyOutcome& outcome);

}  // namespace plait
