#include "run/schedule/worker_pool.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.h"

namespace plait {
namespace {

// A signal handler cannot wake a thread, so Ctrl-C is looked for this often.
constexpr std::chrono::milliseconds kWatchInterval(25);

class Pool {
 public:
  Pool(ReadyQueue& queue, size_t workers, const PoolCallbacks& callbacks)
      : queue_(queue), callbacks_(callbacks), working_(workers) {}

  void work(size_t worker) {
    std::unique_lock lock(mutex_);
    while (!stopping_ && !interrupted() && !queue_.all_finished()) {
      const auto ready = queue_.take();
      if (!ready) {
        work_ready_.wait(lock);
        continue;
      }
      if (queue_.ready_count() > 0) work_ready_.notify_one();
      lock.unlock();
      const Verdict verdict = callbacks_.run(worker, *ready);
      lock.lock();
      queue_.finish(ready->task, verdict != Verdict::kProceed);
      if (verdict == Verdict::kStop) stopping_ = true;
    }
    --working_;
    work_ready_.notify_all();
    worker_ended_.notify_one();
  }

  void watch() {
    std::unique_lock lock(mutex_);
    while (working_ > 0) {
      if (stopping_ || interrupted()) {
        lock.unlock();
        callbacks_.cancel();
        lock.lock();
      }
      if (working_ > 0) worker_ended_.wait_for(lock, kWatchInterval);
    }
  }

 private:
  ReadyQueue& queue_;
  const PoolCallbacks& callbacks_;
  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable worker_ended_;
  size_t working_;
  bool stopping_ = false;
};

}  // namespace

void drain(ReadyQueue& queue, size_t workers, const PoolCallbacks& callbacks) {
  Pool pool(queue, workers, callbacks);
  std::vector<std::jthread> threads;
  threads.reserve(workers);
  for (size_t worker = 0; worker < workers; ++worker) {
    threads.emplace_back([&pool, worker] { pool.work(worker); });
  }
  pool.watch();
}

}  // namespace plait
