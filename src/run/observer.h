#pragma once

#include "manifest/manifest_json.h"
#include "run/result.h"

namespace plait {

// "3 of 20". The index counts from 1; it is 0 for an ephemeral model, which dbt does not count.
struct Progress {
  size_t index = 0;
  size_t total = 0;
};

// Hears what a run does, from many threads at once. Statements and the relation cache are reported by
// the adapter, to its own listener.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // Before schemas are made and hooks run. Not called for an empty selection.
  virtual void run_started(size_t /*node_count*/, int /*threads*/) {}

  // `thread_id` is as in NodeResult. A skipped node is finished without being started. An ephemeral model
  // is reported only when it fails or is compiled for its own sake.
  virtual void node_started(const Node& /*node*/, Progress /*progress*/, std::string_view /*thread_id*/) {}
  virtual void node_finished(const NodeResult& /*result*/, const CompiledNode& /*compiled*/,
                             Progress /*progress*/) {}

  // The node is a kOperation; the progress counts the hooks of its kind.
  virtual void hook_started(const Node& /*hook*/, Progress /*progress*/) {}
  virtual void hook_finished(const NodeResult& /*result*/, Progress /*progress*/) {}

  // `label` is like "2024-01-31"; the progress counts the model's batches.
  virtual void batch_started(const Node& /*model*/, std::string_view /*label*/, Progress /*progress*/) {}
  virtual void batch_finished(const NodeResult& /*result*/, std::string_view /*label*/,
                              Progress /*progress*/) {}

  // Ctrl-C or --fail-fast is stopping the running queries.
  virtual void cancelling() {}
  virtual void artifact_written(std::string_view /*path*/) {}
};

}  // namespace plait
