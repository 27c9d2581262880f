#pragma once

#include "run/invocation.h"

namespace plait {

// Asks the warehouse about the project's relations, writes catalog.json and gives its contents.
// A database that cannot be read is listed under `errors`.
Value write_catalog(Invocation& run);

}  // namespace plait
