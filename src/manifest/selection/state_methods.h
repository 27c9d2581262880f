#pragma once

#include "manifest/selection/methods.h"

// The selection methods that read --state.
namespace plait {

NodeTest by_state(const SelectionScope& scope, const Criterion& criterion);
NodeTest by_result(const SelectionScope& scope, const Criterion& criterion);
NodeTest by_source_status(const SelectionScope& scope, const Criterion& criterion);

}  // namespace plait
