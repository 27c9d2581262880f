#include <gtest/gtest.h>

#include <random>
#include <set>

#include "run/schedule/plan.h"

namespace plait {
namespace {

class Project {
 public:
  NodeId add(ResourceType type, std::vector<NodeId> parents, bool is_selected = true) {
    Node& node = nodes.emplace_back();
    node.id = static_cast<NodeId>(nodes.size() - 1);
    node.type = type;
    node.parents = std::move(parents);
    if (is_selected) selected.push_back(node.id);
    return node.id;
  }
  NodeId model(std::vector<NodeId> parents = {}) { return add(ResourceType::kModel, std::move(parents)); }
  NodeId test(std::vector<NodeId> parents) { return add(ResourceType::kTest, std::move(parents)); }

  struct Outcome {
    std::vector<NodeId> ran;
    std::set<NodeId> skipped;
  };

  Outcome build(std::optional<NodeId> failing = std::nullopt) const {
    const TaskGraph graph = plan_tasks(nodes, selected, Ordering::kTestsFirst);
    ReadyQueue queue(graph, rank_by_critical_path(graph, nodes));
    Outcome outcome;
    while (const auto ready = queue.take()) {
      if (ready->blocked_by) {
        EXPECT_EQ(ready->blocked_by, failing);
        outcome.skipped.insert(ready->task);
      } else {
        outcome.ran.push_back(ready->task);
      }
      queue.finish(ready->task, ready->task == failing);
    }
    EXPECT_TRUE(queue.all_finished());
    return outcome;
  }

  std::vector<Node> nodes;
  std::vector<NodeId> selected;
};

TEST(Schedule, WithinALevelTheLongestChainStartsFirst) {
  Project project;
  const NodeId alone = project.model();
  const NodeId head = project.model();
  const NodeId middle = project.model({head});
  const NodeId tail = project.model({middle});
  EXPECT_EQ(project.build().ran, (std::vector{head, alone, middle, tail}));
}

TEST(Schedule, AFailurePassesThroughUnselectedNodes) {
  Project project;
  const NodeId top = project.model();
  const NodeId bottom = project.model({project.add(ResourceType::kModel, {top}, false)});
  project.model();
  EXPECT_EQ(project.build(top).skipped, std::set{bottom});
}

TEST(Schedule, AUnitTestRunsAfterTheParentsAndBeforeItsModel) {
  Project project;
  const NodeId parent = project.model();
  const NodeId model = project.model({parent});
  const NodeId unit = project.add(ResourceType::kUnitTest, {model});
  const NodeId check = project.test({parent});
  EXPECT_EQ(project.build().ran, (std::vector{parent, check, unit, model}));
  EXPECT_EQ(project.build(unit).skipped, std::set{model});
}

TEST(Schedule, EdgesGrowWithTheSumOfTestsAndChildren) {
  Project project;
  const NodeId hub = project.model();
  for (int i = 0; i < 200; ++i) {
    project.test({hub});
    project.model({hub});
  }
  size_t edges = 0;
  for (const auto& task : plan_tasks(project.nodes, project.selected, Ordering::kTestsFirst).tasks) {
    edges += task.successors.size();
  }
  EXPECT_EQ(edges, 600U);
}

// dbt's rule, spelt out: a test blocks each model that has all of the test's parents among its ancestors.
TEST(Schedule, AFailedTestSkipsExactlyTheModelsBelowAllItsParents) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](NodeId below, size_t count) {
      std::set<NodeId> picked;
      for (size_t i = 0; i < count && below > 0; ++i) picked.insert(random() % below);
      return std::vector<NodeId>(picked.begin(), picked.end());
    };
    constexpr NodeId kModels = 90;
    Project project;
    std::vector<std::set<NodeId>> ancestors(kModels);
    for (NodeId id = 0; id < kModels; ++id) {
      for (const NodeId parent : project.nodes[project.model(pick(id, random() % 4))].parents) {
        ancestors[id].insert(parent);
        ancestors[id].insert(ancestors[parent].begin(), ancestors[parent].end());
      }
    }
    const NodeId test = project.test(pick(kModels / 3, 1 + (seed % 3)));
    const std::vector<NodeId>& tested = project.nodes[test].parents;
    std::set<NodeId> expected;
    for (NodeId id = 0; id < kModels; ++id) {
      if (std::includes(ancestors[id].begin(), ancestors[id].end(), tested.begin(), tested.end())) {
        expected.insert(id);
      }
    }
    EXPECT_EQ(project.build(test).skipped, expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace plait
