#pragma once

#include <functional>

#include "run/schedule/ready_queue.h"

namespace plait {

enum class Verdict : uint8_t {
  kProceed,
  kSkipDescendants,
  kStop,  // No other task starts, and those that are running are cancelled.
};

struct PoolCallbacks {
  // `worker` counts from 0. Must not throw.
  std::function<Verdict(size_t worker, const ReadyQueue::Ready& ready)> run;
  // Called on the caller's thread after kStop or Ctrl-C, again and again until all workers have ended,
  // since a task may be between two statements.
  std::function<void()> cancel;
};

// Returns when all tasks have ended, or the running ones have after kStop or Ctrl-C.
void drain(ReadyQueue& queue, size_t workers, const PoolCallbacks& callbacks);

}  // namespace plait
