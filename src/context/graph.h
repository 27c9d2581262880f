#pragma once

#include "context/services.h"

// `graph` is one dict for the whole command, and packages keep their own state in it. One lock guards all
// that can be reached from it. A thread takes the lock when it first touches `graph` and keeps it to the end
// of that render, except while it waits for the warehouse: much as Python's global lock would have it.
namespace plait {

// Takes the lock, unless this thread has it.
void lock_graph();

// Takes the lock.
Value shared_graph(const Services& services);

// At its end, gives up the lock if that was taken during its life.
class GraphLockScope {
 public:
  GraphLockScope();
  GraphLockScope(const GraphLockScope&) = delete;
  GraphLockScope& operator=(const GraphLockScope&) = delete;
  ~GraphLockScope();

 private:
  bool held_before_;
};

// Gives up the lock for its life, if this thread has it.
class GraphLockPause {
 public:
  GraphLockPause();
  GraphLockPause(const GraphLockPause&) = delete;
  GraphLockPause& operator=(const GraphLockPause&) = delete;
  ~GraphLockPause();

 private:
  bool held_before_;
};

}  // namespace plait
