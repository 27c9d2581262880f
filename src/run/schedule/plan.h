#pragma once

#include <span>

#include "manifest/node.h"
#include "run/schedule/ready_queue.h"

namespace plait {

enum class Ordering : uint8_t {
  kNone,
  kParentsFirst,
  // Also: a model waits for its unit tests, and a node for each data test that reads only its ancestors.
  kTestsFirst,
};

// A node's task has the node's id, and has work if the node is selected. Junctions come after the nodes.
TaskGraph plan_tasks(std::span<const Node> nodes, std::span<const NodeId> selected, Ordering ordering);

// Seeds first, and then level by level as in dbt, since projects read tables that they do not ref() and rely
// on that order. Within a level, the longest chain of remaining work.
std::vector<uint64_t> rank_by_critical_path(const TaskGraph& graph, std::span<const Node> nodes);

// The order of dbt with one thread: level by level, and by unique id within a level.
std::vector<uint64_t> rank_by_level(const TaskGraph& graph, std::span<const Node> nodes);

}  // namespace plait
