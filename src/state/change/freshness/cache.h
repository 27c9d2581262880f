#pragma once

#include "context/services.h"

// What `plait cache` does to the freshness cache.
namespace plait {

size_t count_fresh_files(const Project& project);
void clear_freshness(const Project& project);
void refresh_freshness(const Services& services);  // Reads the files of every seed and source anew.

}  // namespace plait
