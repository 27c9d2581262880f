#pragma once

#include <cstddef>
#include <functional>

namespace plait {

// The cores that this process may use, or PLAIT_CORES.
size_t core_count();

// Calls `task` with each index below `count`, on all cores. Once all have ended, throws what the
// lowest index threw.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

}  // namespace plait
