#pragma once

#include "analysis/scope.h"

// The tests that YAML declares. Nothing is reported that rests on data or on a guess.
namespace plait {

NodeAnalysis analyze_generic_test(Scope& scope, const Node& test);
// Its fixtures, against the columns of its inputs and its model.
NodeAnalysis analyze_unit_test(Scope& scope, const Node& test);

}  // namespace plait
