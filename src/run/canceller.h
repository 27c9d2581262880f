#pragma once

#include <memory>

#include "run/invocation.h"

namespace plait {

// While it lives, Ctrl-C and Invocation::stopping cancel the statements that are running.
class Canceller {
 public:
  explicit Canceller(Invocation& run);
  Canceller(const Canceller&) = delete;
  Canceller& operator=(const Canceller&) = delete;
  ~Canceller();

 private:
  struct Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace plait
