#include "run/schedule/worker_pool.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.h"

namespace plait {
namespace {

class Pool {
 public:
  Pool(ReadyQueue& queue, const TaskRunner& run) : queue_(queue), run_(run) {}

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
      const Verdict verdict = run_(worker, *ready);
      lock.lock();
      queue_.finish(ready->task, verdict != Verdict::kProceed);
      if (verdict == Verdict::kStop) stopping_ = true;
    }
    work_ready_.notify_all();
  }

 private:
  ReadyQueue& queue_;
  const TaskRunner& run_;
  std::mutex mutex_;
  std::condition_variable work_ready_;
  bool stopping_ = false;
};

}  // namespace

void drain(ReadyQueue& queue, size_t workers, const TaskRunner& run) {
  Pool pool(queue, run);
  std::vector<std::jthread> threads;
  threads.reserve(workers);
  for (size_t worker = 0; worker < workers; ++worker) {
    threads.emplace_back([&pool, worker] { pool.work(worker); });
  }
}

}  // namespace plait
