#include "adapter/connection_pool.h"

#include <algorithm>

#include "base/interrupt.h"

namespace plait {

Connection& ConnectionPool::acquire(const Connect& connect) {
  const std::shared_lock opening(opening_);
  std::unique_lock lock(mutex_);
  std::unique_ptr<Connection> connection;
  if (idle_.empty()) {
    lock.unlock();
    connection = connect();
    lock.lock();
  } else {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  return *busy_.emplace_back(std::move(connection));
}

void ConnectionPool::release(Connection& connection) {
  const std::shared_lock closing(opening_);
  const bool reusable = connection.reset();
  std::unique_ptr<Connection> owned;  // Closed outside the lock.
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(busy_, &connection, &std::unique_ptr<Connection>::get);
  owned = std::move(*found);
  busy_.erase(found);
  if (reusable) idle_.push_back(std::move(owned));
}

void ConnectionPool::cancel_all() {
  const std::lock_guard lock(mutex_);
  for (const auto& connection : busy_) connection->cancel();
}

void ConnectionPool::close_idle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

void ConnectionPool::if_unused(const std::function<void()>& work) {
  const std::unique_lock alone(opening_);
  const std::lock_guard lock(mutex_);
  if (!busy_.empty()) return;
  idle_.clear();
  work();
}

void NamedLocks::lock(const std::string& name) {
  std::unique_lock lock(mutex_);
  while (!held_.insert(name).second) {
    throw_if_interrupted();
    released_.wait_for(lock, std::chrono::milliseconds(100));
  }
}

void NamedLocks::unlock(const std::string& name) {
  const std::lock_guard lock(mutex_);
  held_.erase(name);
  released_.notify_all();
}

}  // namespace plait
