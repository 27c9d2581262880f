#pragma once

#include "base/text.h"
#include "sql/dialect/dialect.h"

namespace plait {

// A query that gives the rows of one CTE of the outermost WITH, and leaves out what follows it.
// Throws, naming the CTEs that there are, when none has that name.
std::string cte_query(std::string_view text, std::string_view cte, const sql::Dialect& dialect);

}  // namespace plait
