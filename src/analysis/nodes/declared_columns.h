#pragma once

#include "analysis/project_analysis.h"

// What YAML says of a node's columns, held against what its SQL gives.
namespace plait {

struct Scope;

// The columns that have a `data_type`.
sql::TableSchema declared_schema(const Services& services, const Node& node, const sql::Dialect& dialect);

// Reports where the columns break an enforced contract, or lack what is documented. A contracted table
// then has its contract's columns. `places` has the place of each column in the node's file, if it has a
// contract. `is_altered` says that a hook may add columns.
void check_declared_columns(Scope& scope, const Node& node, const std::vector<Location>& places,
                            bool is_altered, NodeAnalysis& analysis);

}  // namespace plait
