#include "base/interrupt.h"

#include <atomic>

#include "base/diagnostic.h"

namespace plait {
namespace {

std::atomic<bool> flag = false;

}  // namespace

void set_interrupted(bool value) { flag = value; }

bool interrupted() { return flag.load(std::memory_order_relaxed); }

void throw_if_interrupted() {
  if (interrupted()) throw Error(ErrorKind::kInterrupted, "Stopped on request.");
}

}  // namespace plait
