#include "run/schedule/plan.h"

#include <algorithm>
#include <bit>

namespace plait {
namespace {

bool is_test(const Node& node) {
  return node.type == ResourceType::kTest || node.type == ResourceType::kUnitTest;
}

bool waits_for_tests(const Node& node) { return node.is_refable() || node.type == ResourceType::kFunction; }

// The selected nodes and their ancestors.
std::vector<bool> find_involved(std::span<const Node> nodes, std::span<const NodeId> selected) {
  std::vector<bool> involved(nodes.size());
  std::vector<NodeId> pending(selected.begin(), selected.end());
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (involved[id]) continue;
    involved[id] = true;
    pending.insert(pending.end(), nodes[id].parents.begin(), nodes[id].parents.end());
  }
  return involved;
}

// Which nodes lie below which, as rows of bits in topological order.
class Descendants {
 public:
  Descendants(std::span<const Node> nodes, const std::vector<bool>& involved, const TaskGraph& graph)
      : position_(nodes.size()) {
    for (const TaskId task : graph.topological_order()) {
      if (task >= nodes.size() || !involved[task] || is_test(nodes[task])) continue;
      position_[task] = order_.size();
      order_.push_back(&nodes[task]);
    }
    words_ = (order_.size() + kBits - 1) / kBits;
    bits_.resize(order_.size() * words_);
    for (size_t child = order_.size(); child-- > 0;) {
      for (const NodeId parent : order_[child]->parents) {
        const size_t row = position_[parent] * words_;
        bits_[row + (child / kBits)] |= uint64_t{1} << (child % kBits);
        for (size_t word = child / kBits; word < words_; ++word) {
          bits_[row + word] |= bits_[(child * words_) + word];
        }
      }
    }
  }

  // The nodes that wait for tests and lie below all of `parents`, less those that lie below another such.
  std::vector<NodeId> nearest_below_all(const std::vector<NodeId>& parents) const {
    std::vector<uint64_t> shared(words_, ~uint64_t{0});
    for (const NodeId parent : parents) {
      for (size_t word = 0; word < words_; ++word) shared[word] &= bits_[(position_[parent] * words_) + word];
    }
    std::vector<NodeId> nearest;
    for (size_t word = 0; word < words_; ++word) {
      while (shared[word] != 0) {
        const size_t found = (word * kBits) + std::countr_zero(shared[word]);
        shared[word] &= shared[word] - 1;
        if (!waits_for_tests(*order_[found])) continue;
        nearest.push_back(order_[found]->id);
        for (size_t later = word; later < words_; ++later) shared[later] &= ~bits_[(found * words_) + later];
      }
    }
    return nearest;
  }

 private:
  static constexpr size_t kBits = 64;

  std::vector<const Node*> order_;
  std::vector<size_t> position_;
  size_t words_ = 0;
  std::vector<uint64_t> bits_;
};

class BuildPlanner {
 public:
  BuildPlanner(std::span<const Node> nodes, const std::vector<bool>& involved, TaskGraph& graph)
      : nodes_(nodes), involved_(involved), graph_(graph), tested_(nodes.size()), start_(nodes.size()) {
    for (const Node& node : nodes) tested_[node.id] = start_[node.id] = node.id;
  }

  void plan() {
    std::vector<const Node*> shared_tests;
    for (const Node& node : nodes_) {
      if (!involved_[node.id] || node.parents.empty()) continue;
      if (node.type == ResourceType::kUnitTest) {
        add_unit_test(node);
      } else if (node.type == ResourceType::kTest && node.parents.size() == 1) {
        add_test_of_one(node);
      } else if (node.type == ResourceType::kTest) {
        shared_tests.push_back(&node);
      }
    }
    for (const Node& node : nodes_) {
      if (!involved_[node.id] || node.type == ResourceType::kUnitTest) continue;
      for (const NodeId parent : node.parents) {
        graph_.add_edge(waits_for_tests(node) ? tested_[parent] : parent, start_[node.id]);
      }
    }
    if (shared_tests.empty()) return;
    const Descendants descendants(nodes_, involved_, graph_);
    for (const Node* test : shared_tests) {
      for (const NodeId node : descendants.nearest_below_all(test->parents)) {
        graph_.add_edge(test->id, start_[node]);
      }
    }
  }

 private:
  void add_unit_test(const Node& test) {
    const NodeId model = test.parents.front();
    if (start_[model] == model) {
      start_[model] = graph_.add_junction();
      graph_.add_edge(start_[model], model);
    }
    graph_.add_edge(start_[model], test.id);
    graph_.add_edge(test.id, model);
  }

  void add_test_of_one(const Node& test) {
    const NodeId parent = test.parents.front();
    if (tested_[parent] == parent) tested_[parent] = graph_.add_junction();
    graph_.add_edge(test.id, tested_[parent]);
  }

  std::span<const Node> nodes_;
  const std::vector<bool>& involved_;
  TaskGraph& graph_;
  std::vector<TaskId> tested_;  // Ends once the node and the tests of it alone have ended.
  std::vector<TaskId> start_;   // What waits for the node's parents; its unit tests come after this.
};

bool leads_to(const TaskGraph& graph, TaskId from, TaskId to) {
  std::vector<bool> seen(graph.tasks.size());
  for (std::vector<TaskId> pending{from}; !pending.empty();) {
    const TaskId task = pending.back();
    pending.pop_back();
    if (task == to) return true;
    for (const TaskId next : graph.tasks[task].successors) {
      if (!seen[next]) pending.push_back(next);
      seen[next] = true;
    }
  }
  return false;
}

// A source may name a table that the project itself builds. dbt sees no dependency there, and projects get
// by on the order in which it happens to run.
void build_sources_first(std::span<const Node> nodes, const std::vector<bool>& involved, TaskGraph& graph) {
  const auto place_of = [](const Node& node) {
    return to_lower(cat(node.database.value_or(""), ".", node.schema, ".", node.alias));
  };
  std::unordered_multimap<std::string, NodeId> sources;
  for (const Node& node : nodes) {
    if (involved[node.id] && node.type == ResourceType::kSource) sources.emplace(place_of(node), node.id);
  }
  if (sources.empty()) return;
  for (const Node& node : nodes) {
    if (!graph.tasks[node.id].has_work || !node.is_refable() || node.relation_name.empty()) continue;
    for (auto [source, end] = sources.equal_range(place_of(node)); source != end; ++source) {
      if (leads_to(graph, source->second, node.id)) continue;  // It looks back at its own last run.
      graph.add_edge(node.id, source->second);
      graph.tasks[source->second].only_orders = true;
    }
  }
}

}  // namespace

TaskGraph plan_tasks(std::span<const Node> nodes, std::span<const NodeId> selected, Ordering ordering) {
  TaskGraph graph;
  graph.tasks.resize(nodes.size());
  for (const NodeId id : selected) graph.tasks[id].has_work = true;
  if (ordering == Ordering::kNone) return graph;

  const std::vector<bool> involved = find_involved(nodes, selected);
  if (ordering == Ordering::kTestsFirst) {
    BuildPlanner(nodes, involved, graph).plan();
  } else {
    for (const Node& node : nodes) {
      if (!involved[node.id]) continue;
      for (const NodeId parent : node.parents) graph.add_edge(parent, node.id);
    }
  }
  build_sources_first(nodes, involved, graph);
  return graph;
}

std::vector<uint64_t> rank_by_critical_path(const TaskGraph& graph, std::span<const Node> nodes) {
  const std::vector<uint32_t> lengths = path_lengths_below(graph);
  const std::vector<uint32_t> levels = path_lengths_above(graph);
  std::vector<uint64_t> ranks(graph.tasks.size());
  for (const Node& node : nodes) {
    if (node.type == ResourceType::kSeed) continue;
    ranks[node.id] = (uint64_t{levels[node.id]} << 32U) | (UINT32_MAX - lengths[node.id]);
  }
  return ranks;
}

std::vector<uint64_t> rank_by_level(const TaskGraph& graph, std::span<const Node> nodes) {
  const std::vector<uint32_t> levels = path_lengths_above(graph);
  std::vector<const Node*> order;
  for (const Node& node : nodes) {
    if (graph.tasks[node.id].has_work) order.push_back(&node);
  }
  std::sort(order.begin(), order.end(), [&](const Node* a, const Node* b) {
    return levels[a->id] != levels[b->id] ? levels[a->id] < levels[b->id] : a->unique_id < b->unique_id;
  });
  std::vector<uint64_t> ranks(graph.tasks.size());
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]->id] = rank;
  return ranks;
}

}  // namespace plait
