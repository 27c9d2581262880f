#pragma once

#include "run/publish/site.h"

namespace plait {

// Drops the views in the hidden schemas, of which `listing` has all. They serve only while an apply builds.
void drop_hidden_views(Site& site, const Listing& listing);

// Drops from the hidden schemas whatever no version needs, a killed apply's work too, and gives the number of
// tables. What cannot be dropped is left for the next time.
size_t sweep(Site& site);

}  // namespace plait
