#pragma once

#include "sql/dialect/dialect.h"
#include "value/value.h"

namespace plait::sqlmesh {

// The value of an expression over literals, by Python's rules, as SQLMesh finds it for @IF and @EVAL.
// A column stands for its own name. Throws an Error for what only an engine could compute.
Value evaluate_constant(std::string_view expression, const sql::Dialect& dialect);

}  // namespace plait::sqlmesh
