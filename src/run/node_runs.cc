#include "run/node_runs.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "run/canceller.h"
#include "run/nodes/job.h"
#include "run/schedule/plan.h"
#include "run/schedule/worker_pool.h"
#include "run/staging.h"

namespace plait {
namespace {

// Each may hold a connection, and the profile's `threads` did not ask for them.
constexpr size_t kMostCompilingCores = 16;

bool only_compiles(Command command) {
  return command == Command::kCompile || command == Command::kDocsGenerate;
}

Ordering ordering_of(Command command) {
  if (command == Command::kBuild) return Ordering::kTestsFirst;
  return command == Command::kClone || command == Command::kShow ? Ordering::kNone : Ordering::kParentsFirst;
}

class NodeRuns {
 public:
  NodeRuns(Invocation& run, const std::vector<NodeId>& nodes, Journal* journal,
           std::vector<NodeResult>& results)
      : run_(run),
        nodes_(nodes),
        journal_(journal),
        results_(results),
        total_(std::ranges::count_if(nodes, [&](NodeId id) { return !node(id).is_ephemeral(); })),
        ended_(run.manifest.nodes.size()) {
    results.reserve(results.size() + nodes.size());
  }

  void run_all() {
    const Command command = run_.request.command;
    size_t workers = std::max(run_.configuration.profile.threads, 1);
    if (only_compiles(command)) workers = std::max(workers, std::min(core_count(), kMostCompilingCores));
    workers = std::min(workers, nodes_.size());
    Strings names;
    for (size_t i = 1; i <= workers; ++i) names.push_back(cat("Thread-", i, " (worker)"));

    const std::vector<Node>& all = run_.manifest.nodes;
    const TaskGraph graph = plan_tasks(all, nodes_, ordering_of(command));
    // One worker takes as long in any order, so it keeps dbt's, on which a project may have come to rely.
    ReadyQueue queue(graph, workers == 1 ? rank_by_level(graph, all) : rank_by_critical_path(graph, all));
    drain(queue, workers,
          [&](size_t worker, const ReadyQueue::Ready& ready) { return run_one(ready, names[worker]); });
    if (failure_) std::rethrow_exception(failure_);
  }

  void skip_the_rest(bool announce) {
    for (const NodeId id : nodes_) {
      if (ended_[id] || node(id).is_ephemeral()) continue;
      NodeResult result{.node = &node(id), .unique_id = node(id).unique_id, .thread_id = "MainThread"};
      mark_stopped(result);
      if (announce) run_.observer.node_finished(result, run_.compiled[id], {++started_, total_});
      results_.push_back(std::move(result));
    }
  }

 private:
  const Node& node(NodeId id) const { return run_.manifest.nodes[id]; }

  Verdict run_one(const ReadyQueue::Ready& ready, const std::string& thread) {
    const Node& current = node(ready.task);
    thread_name() = thread;
    const bool is_ephemeral = current.is_ephemeral();
    const Progress progress = is_ephemeral ? Progress() : Progress{++started_, total_};
    NodeResult result{.node = &current, .unique_id = current.unique_id, .thread_id = thread};
    try {
      if (ready.blocked_by) {
        mark_blocked(result, node(*ready.blocked_by));
      } else {
        if (!is_ephemeral) run_.observer.node_started(current, progress, thread);
        execute(result);
      }
      const Verdict verdict = judge(result);
      if (!is_ephemeral || result.error || reports_ephemerals()) report(std::move(result), progress);
      return verdict;
    } catch (...) {
      // The journal or the log cannot be written.
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      return Verdict::kStop;
    }
  }

  void execute(NodeResult& result) {
    attempt(result, [this, &result] {
      const Node& current = *result.node;
      CommentedSession session(run_, current.unique_id, &current);
      const Job job{run_, current, session, run_.compiled[current.id], result};
      run_.request.staging == nullptr ? run_job(job) : run_.request.staging->run_job(job);
    });
    const bool was_cancelled = result.error && !result.batches && (interrupted() || run_.stopping);
    if (was_cancelled) mark_stopped(result);
  }

  Verdict judge(const NodeResult& result) {
    if (!is_failure(result.status)) return Verdict::kProceed;
    if (run_.request.fail_fast) {
      run_.stopping = true;
      return Verdict::kStop;
    }
    return result.node->config["on_error"] == "continue" ? Verdict::kProceed : Verdict::kSkipDescendants;
  }

  bool reports_ephemerals() const {
    const Command command = run_.request.command;
    return command == Command::kShow ||
           (command == Command::kCompile && run_.configuration.options.flags["select"].truthy());
  }

  void report(NodeResult result, Progress progress) {
    if (journal_ != nullptr) journal_->add(result);
    run_.observer.node_finished(result, run_.compiled[result.node->id], progress);
    const std::lock_guard lock(mutex_);
    ended_[result.node->id] = true;
    results_.push_back(std::move(result));
  }

  static void mark_blocked(NodeResult& result, const Node& cause) {
    result.status = Status::kSkipped;
    result.blocked_by = &cause;
    if (cause.is_ephemeral()) {
      result.message = cat("Compilation Error in ", result.unique_id,
                           ", caused by compilation error in referenced ephemeral model ", cause.unique_id);
    }
  }

  void mark_stopped(NodeResult& result) const {
    result.status = Status::kSkipped;
    result.error.reset();
    result.message.reset();
    if (run_.stopping) result.message = "Skipping due to fail_fast";
    if (interrupted()) result.message = "Skipping due to an interrupt";
  }

  Invocation& run_;
  const std::vector<NodeId>& nodes_;
  Journal* journal_;
  std::vector<NodeResult>& results_;
  size_t total_;
  std::atomic<size_t> started_ = 0;
  std::mutex mutex_;
  std::vector<bool> ended_;
  std::exception_ptr failure_;
};

}  // namespace

void run_nodes(Invocation& run, const std::vector<NodeId>& nodes, Journal* journal,
               std::vector<NodeResult>& results) {
  NodeRuns runs(run, nodes, journal, results);
  {
    const Canceller canceller(run);
    runs.run_all();
  }
  runs.skip_the_rest(false);
  run.stopping = false;  // The on-run-end hooks still run.
}

void skip_nodes(Invocation& run, const std::vector<NodeId>& nodes, std::vector<NodeResult>& results) {
  NodeRuns(run, nodes, nullptr, results).skip_the_rest(!interrupted());
}

}  // namespace plait
