#pragma once

#include "state/change/walk.h"

namespace plait {

// What a prediction cannot know: the SQL of a template whose question to the warehouse will have another
// answer once a parent is built. Gives that parent, or null.
const Node* find_awaited(Walk& walk, const Node& node, const Rendered& rendered);

}  // namespace plait
