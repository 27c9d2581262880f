#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace plait {

// The cores that this process may use, or PLAIT_CORES.
size_t core_count();

// Calls `task` with each index below `count`, on all cores. Once all have ended, throws what the
// lowest index threw.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

// Has all cores fill buffers, one for each index, and hands them to `consume` in order. Only one buffer
// for each core exists at a time.
void parallel_pipeline(size_t count, const std::function<void(size_t, std::string&)>& produce,
                       const std::function<void(const std::string&)>& consume);

}  // namespace plait
