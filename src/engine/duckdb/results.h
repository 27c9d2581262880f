#pragma once

#include "engine/connection.h"
#include "engine/duckdb/api.h"

namespace plait::duck {

std::vector<ResultColumn> read_columns(Result& result);
std::vector<List> read_rows(Result& result, std::optional<size_t> limit);

}  // namespace plait::duck
