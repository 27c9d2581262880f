#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/environment.h"

namespace plait {

size_t core_count() {
  if (const auto wanted = environment_variable("PLAIT_CORES")) {
    return std::clamp<size_t>(std::strtoul(wanted->c_str(), nullptr, 10), 1, 256);
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
  return static_cast<size_t>(CPU_COUNT(&allowed));
}

void parallel_for(size_t count, const std::function<void(size_t)>& task) {
  const size_t workers = std::min(core_count(), count);
  // Neighbours share folders and cache lines, so a worker takes a run of them.
  const size_t stride = std::clamp<size_t>(count / ((workers * 16) + 1), 1, 64);
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failed_index = count;

  const auto work = [&] {
    for (size_t first = next.fetch_add(stride); first < count; first = next.fetch_add(stride)) {
      for (size_t i = first; i < std::min(first + stride, count); ++i) {
        try {
          task(i);
        } catch (...) {
          const std::lock_guard lock(mutex);
          if (i < failed_index) failure = std::current_exception();
          failed_index = std::min(failed_index, i);
        }
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t i = 1; i < workers; ++i) threads.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_pipeline(size_t count, const std::function<void(size_t, std::string&)>& produce,
                       const std::function<void(const std::string&)>& consume) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::condition_variable turn_changed;
  size_t turn = 0;
  bool failed = false;

  parallel_for(std::min(core_count(), count), [&](size_t /*worker*/) {
    std::string buffer;
    for (size_t i = next++; i < count; i = next++) {
      try {
        buffer.clear();
        produce(i, buffer);
        std::unique_lock lock(mutex);
        turn_changed.wait(lock, [&] { return turn == i || failed; });
        if (failed) return;
        consume(buffer);
        ++turn;
      } catch (...) {
        const std::lock_guard lock(mutex);
        failed = true;
        turn_changed.notify_all();
        throw;
      }
      turn_changed.notify_all();
    }
  });
}

}  // namespace plait
