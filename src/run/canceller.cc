#include "run/canceller.h"

#include <condition_variable>
#include <thread>

#include "base/interrupt.h"

namespace plait {

struct Canceller::Watcher {
  // A signal handler cannot wake a thread, and a node may be between two statements when it is told to
  // stop, so this looks and cancels again and again.
  void watch(Invocation& run) {
    constexpr std::chrono::milliseconds kInterval(25);
    bool announced = false;
    std::unique_lock lock(mutex);
    while (!ended.wait_for(lock, kInterval, [this] { return has_ended; })) {
      if (!interrupted() && !run.stopping) continue;
      if (!std::exchange(announced, true)) run.observer.cancelling();
      run.services.adapter().cancel_all();
    }
  }

  std::mutex mutex;
  std::condition_variable ended;
  bool has_ended = false;
  std::jthread thread;
};

Canceller::Canceller(Invocation& run) : watcher_(std::make_unique<Watcher>()) {
  watcher_->thread = std::jthread([watcher = watcher_.get(), &run] { watcher->watch(run); });
}

Canceller::~Canceller() {
  const std::lock_guard lock(watcher_->mutex);
  watcher_->has_ended = true;
  watcher_->ended.notify_one();
}

}  // namespace plait
