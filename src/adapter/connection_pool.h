#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "engine/connection.h"

namespace plait {

// Grows to as many connections as are in use at once.
class ConnectionPool {
 public:
  using Connect = std::function<std::unique_ptr<Connection>()>;

  Connection& acquire(const Connect& connect);
  void release(Connection& connection);
  void cancel_all();
  void close_idle();
  // If no connection is in use or being opened, closes them all and runs `work`.
  void if_unused(const std::function<void()>& work);

 private:
  std::mutex mutex_;
  std::shared_mutex opening_;  // Held shared while a connection is being opened or closed.
  std::vector<std::unique_ptr<Connection>> idle_;
  std::vector<std::unique_ptr<Connection>> busy_;
};

// Mutexes by name, which a thread other than the holder's may release. Waiting ends on Ctrl-C.
class NamedLocks {
 public:
  void lock(const std::string& name);
  void unlock(const std::string& name);

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  StringSet held_;
};

}  // namespace plait
