#pragma once

#include "analysis/project_analysis.h"

// Which of a project's models another engine could run.
namespace plait::local {

struct Obstacle {
  std::string cause;  // Equal for all models that one thing stops.
  Location location;
};

struct Portability {
  // From best to worst.
  enum class Status : uint8_t {
    kTranslates,
    kNeedsSchema,     // Only the unknown columns of a source stop it.
    kNeedsWarehouse,  // Its template asks for data.
    kRefused,
    kBroken,  // Its own warehouse would reject it.
  };

  const Node* model = nullptr;
  Status status = Status::kTranslates;
  std::vector<Obstacle> obstacles;
  bool runs = false;  // It translates, and so does every model that it reads.
};

// Never connects.
std::vector<Portability> assess_portability(const Snapshot& snapshot, const std::vector<NodeId>& models,
                                            const sql::Dialect& engine);

}  // namespace plait::local
