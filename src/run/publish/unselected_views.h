#pragma once

#include "run/invocation.h"
#include "run/publish/workbench.h"

// DuckDB binds a view only when it is read, so nothing has tried the unselected ones on the new relations.
namespace plait {

std::vector<Place> find_unchecked_views(const Invocation& run, Workbench& bench);
// In the transaction that publishes, once all is in place.
void require_fit(const Site& site, const Place& view);

}  // namespace plait
