#pragma once

#include "manifest/selection/methods.h"

namespace plait {

// Looks for changes that break a contract of the saved manifest. One in a model with versions throws an
// Error, and any other is a warning.
void check_contracts(const SelectionScope& scope, const Value& saved_manifest);

}  // namespace plait
