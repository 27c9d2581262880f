#pragma once

#include "run/publish/stage_node.h"

// Grants and comments, which rebuild nothing but must reach what is published.
namespace plait {

struct Unpresented {
  const Node* node = nullptr;
  bool stays = false;  // Its version is live already.
};

// The nodes whose grants and comments their materializations have not put on what is about to be live.
std::vector<Unpresented> find_unpresented(const Invocation& run, const StageContext& context);
// In the transaction that publishes, once the relation is in place.
void present(Invocation& run, Site& site, const Unpresented& each);

}  // namespace plait
