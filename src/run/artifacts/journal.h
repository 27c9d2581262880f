#pragma once

#include "base/files.h"
#include "run/invocation.h"

namespace plait {

// Notes each node's result as it ends, so that `retry` knows what a killed command left undone. Its first
// line is {version, args, selected}; each later one is {unique_id, status, batch_results}.
class Journal {
 public:
  explicit Journal(const Invocation& run);

  void add(const NodeResult& result);  // From any thread.

  // Once run_results.json says the same or something newer.
  static void discard(const TargetFolder& target);

 private:
  OutputFile file_;
};

// Before a local run writes over them: `retry --state target/before_local` can then go on with the real one.
void set_real_results_aside(const TargetFolder& target);

}  // namespace plait
