#pragma once

#include "run/publish/comparison.h"
#include "run/publish/site.h"

namespace plait {

struct DiffRequest {
  std::string left;  // Environments. Empty for production.
  std::string right;
  std::optional<std::vector<NodeId>> selected;  // Without it, all that either has.
  Strings key;                                  // In place of the declared ones.
  int64_t most_samples = 0;
};

struct RelationDiff {
  enum class Status : uint8_t { kSame, kChanged, kAdded, kRemoved, kFailed };

  std::string node;  // Its unique id.
  Place place;
  Status status = Status::kSame;
  std::optional<Comparison> comparison;  // Of those that both have, unless they share one version.
  std::string failure;
};

// Refuses an environment that has not been applied.
std::vector<RelationDiff> diff_environments(Site& site, const DiffRequest& request);

}  // namespace plait
