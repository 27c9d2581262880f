#pragma once

#include <mutex>
#include <unordered_map>

#include "adapter/query_cache.h"
#include "intervals/range_set.h"
#include "local/local_run.h"
#include "run/artifacts/target_folder.h"
#include "run/history.h"
#include "run/run.h"

namespace plait {

// An ephemeral model is compiled once, by the first node that needs it.
struct EphemeralCode {
  std::mutex mutex;
  std::optional<std::string> sql;  // Before its own CTEs are put in.
};

// What all the nodes of one command share.
class Invocation {
 public:
  Invocation(Services& services, const RunRequest& request, RunObserver& observer);

  Services& services;
  const Manifest& manifest;
  const Configuration& configuration;
  const RunRequest& request;
  RunObserver& observer;
  const TargetFolder target;
  const History history;
  std::optional<QueryCache> query_cache;
  std::optional<local::LocalRun> local;
  std::vector<CompiledNode> compiled;  // By NodeId. An entry is written by its own node's task.
  std::vector<RangeSet> loaded{manifest.nodes.size()};  // Likewise: the intervals that a model has loaded.
  std::atomic<bool> stopping = false;                   // By --fail-fast.

  bool is_selected(const Node& node) const { return selected_[node.id]; }
  EphemeralCode& ephemeral_code(const Node& model) { return ephemerals_.at(model.id); }

  // The node in the manifest that --state names; None if it has no relation there.
  const Value& deferred_state(const Node& node) const;
  Value deferred_relation(const Node& node) const;

  // Whether running the node makes something in its schema.
  bool builds_relation(const Node& node) const;
  bool refreshes_fully(const Node& node) const;

 private:
  std::vector<bool> selected_;
  std::unordered_map<NodeId, EphemeralCode> ephemerals_;
  std::unordered_map<NodeId, Value> deferred_;
};

// A session that can run macros, and whose statements carry the project's query comment. `node` may be null.
class CommentedSession : public Session {
 public:
  CommentedSession(Invocation& run, std::string name, const Node* node = nullptr);
};

}  // namespace plait
