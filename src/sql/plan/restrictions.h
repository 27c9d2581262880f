#pragma once

#include "sql/plan/plan.h"

namespace plait::sql {

// The parser and binder take the syntax of all dialects. This adds an error for each use of what the
// dialect's catalog lists under [rejects], and for each mistyped date part.
void check_restrictions(Plan& plan, const Dialect& dialect);

}  // namespace plait::sql
