#pragma once

#include "load/sqlmesh/table_index.h"

namespace plait {

// From the files tests/test*.yaml. A test's config.sqlmesh holds
//   inputs:  [{node: unique id, rows | query, columns}]
//   outputs: [{cte: name or None, rows | query, partial}]
//   start, end, execution_time
std::vector<Draft> read_sqlmesh_tests(Loading& loading, const Project& project, const TableIndex& tables);

}  // namespace plait
