#pragma once

#include <functional>

#include "run/schedule/ready_queue.h"

namespace plait {

enum class Verdict : uint8_t {
  kProceed,
  kSkipDescendants,
  kStop,  // No other task starts.
};

// `worker` counts from 0. Must not throw.
using TaskRunner = std::function<Verdict(size_t worker, const ReadyQueue::Ready& ready)>;

// Returns when all tasks have ended, or the running ones have after kStop or Ctrl-C.
void drain(ReadyQueue& queue, size_t workers, const TaskRunner& run);

}  // namespace plait
