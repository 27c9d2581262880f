#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <vector>

namespace plait {

using TaskId = uint32_t;

// Must have no cycle.
struct TaskGraph {
  struct Task {
    // A task without work only passes order and failure on, which saves an edge from each task above it
    // to each task below.
    bool has_work = false;
    bool only_orders = false;  // A failure above it does not block what is below.
    uint32_t waits_for = 0;
    std::vector<TaskId> successors;
  };
  std::vector<Task> tasks;

  TaskId add_junction();
  void add_edge(TaskId first, TaskId then);
  std::vector<TaskId> topological_order() const;
};

// For each task, how many tasks with work are on the longest path from it, itself included.
std::vector<uint32_t> path_lengths_below(const TaskGraph& graph);
// For each task, how many tasks with work are on the longest path to it, itself left out.
std::vector<uint32_t> path_lengths_above(const TaskGraph& graph);

// Decides what may run next. It does no I/O and takes no lock.
class ReadyQueue {
 public:
  struct Ready {
    TaskId task;
    std::optional<TaskId> blocked_by;  // The failed task above it, for which it is to be skipped.
  };

  // Of the tasks that are ready, the one with the lowest rank goes first, and then the lowest id.
  ReadyQueue(const TaskGraph& graph, std::vector<uint64_t> ranks);

  std::optional<Ready> take();
  // A task that was blocked blocks its successors whatever `failed` is.
  void finish(TaskId task, bool failed);

  size_t ready_count() const { return ready_.size(); }
  bool all_finished() const { return unfinished_ == 0; }

 private:
  using Ranked = std::pair<uint64_t, TaskId>;

  void release_successors(TaskId task);

  const TaskGraph& graph_;
  std::vector<uint64_t> ranks_;
  std::vector<uint32_t> waiting_;
  std::vector<std::optional<TaskId>> blocked_by_;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> ready_;
  std::vector<TaskId> ended_;  // Those whose successors have yet to be told.
  size_t unfinished_ = 0;
};

}  // namespace plait
