#include "run/schedule/ready_queue.h"

#include <algorithm>

namespace plait {

TaskId TaskGraph::add_junction() {
  tasks.emplace_back();
  return static_cast<TaskId>(tasks.size() - 1);
}

void TaskGraph::add_edge(TaskId first, TaskId then) {
  tasks[first].successors.push_back(then);
  ++tasks[then].waits_for;
}

std::vector<TaskId> TaskGraph::topological_order() const {
  std::vector<TaskId> order;
  std::vector<uint32_t> waiting(tasks.size());
  for (TaskId task = 0; task < tasks.size(); ++task) {
    waiting[task] = tasks[task].waits_for;
    if (waiting[task] == 0) order.push_back(task);
  }
  for (size_t next = 0; next < order.size(); ++next) {
    for (const TaskId successor : tasks[order[next]].successors) {
      if (--waiting[successor] == 0) order.push_back(successor);
    }
  }
  return order;
}

std::vector<uint32_t> path_lengths_below(const TaskGraph& graph) {
  std::vector<TaskId> order = graph.topological_order();
  std::reverse(order.begin(), order.end());
  std::vector<uint32_t> lengths(graph.tasks.size());
  for (const TaskId task : order) {
    for (const TaskId successor : graph.tasks[task].successors) {
      lengths[task] = std::max(lengths[task], lengths[successor]);
    }
    if (graph.tasks[task].has_work) ++lengths[task];
  }
  return lengths;
}

std::vector<uint32_t> path_lengths_above(const TaskGraph& graph) {
  std::vector<uint32_t> lengths(graph.tasks.size());
  for (const TaskId task : graph.topological_order()) {
    const uint32_t through = lengths[task] + (graph.tasks[task].has_work ? 1 : 0);
    for (const TaskId successor : graph.tasks[task].successors) {
      lengths[successor] = std::max(lengths[successor], through);
    }
  }
  return lengths;
}

ReadyQueue::ReadyQueue(const TaskGraph& graph, std::vector<uint64_t> ranks)
    : graph_(graph), ranks_(std::move(ranks)), blocked_by_(graph.tasks.size()) {
  waiting_.reserve(graph.tasks.size());
  for (const TaskGraph::Task& task : graph.tasks) {
    waiting_.push_back(task.waits_for);
    if (task.has_work) ++unfinished_;
  }
  for (TaskId task = 0; task < graph.tasks.size(); ++task) {
    if (graph.tasks[task].waits_for != 0) continue;
    if (graph.tasks[task].has_work) {
      ready_.emplace(ranks_[task], task);
    } else {
      release_successors(task);
    }
  }
}

std::optional<ReadyQueue::Ready> ReadyQueue::take() {
  if (ready_.empty()) return std::nullopt;
  const TaskId task = ready_.top().second;
  ready_.pop();
  return Ready{task, blocked_by_[task]};
}

void ReadyQueue::finish(TaskId task, bool failed) {
  if (failed && !blocked_by_[task]) blocked_by_[task] = task;
  --unfinished_;
  release_successors(task);
}

void ReadyQueue::release_successors(TaskId task) {
  ended_.push_back(task);
  while (!ended_.empty()) {
    const TaskId ended = ended_.back();
    ended_.pop_back();
    for (const TaskId successor : graph_.tasks[ended].successors) {
      if (!blocked_by_[successor] && !graph_.tasks[successor].only_orders)
        blocked_by_[successor] = blocked_by_[ended];
      if (--waiting_[successor] != 0) continue;
      if (graph_.tasks[successor].has_work) {
        ready_.emplace(ranks_[successor], successor);
      } else {
        ended_.push_back(successor);
      }
    }
  }
}

}  // namespace plait
