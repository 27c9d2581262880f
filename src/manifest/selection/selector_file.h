#pragma once

#include "base/source.h"
#include "value/value.h"

namespace plait {

// Checks the rendered selectors.yml (None where there is none) and gives Manifest::selectors.
// A mistake throws an Error that points into `file`, if that is given.
Value normalize_selectors(const Value& rendered_selectors_yml, const SourceRef& file = nullptr);

}  // namespace plait
