#pragma once

#include "adapter/methods.h"

// BigQuery's methods of `adapter` that interpret a node's config.
namespace plait::bigquery {

Value parse_partition_by(const AdapterCall& call);
// Columns named `a.b` become fields of a struct `a`.
Value nest_column_data_types(const AdapterCall& call);
Value render_columns_constraints(const AdapterCall& call);

}  // namespace plait::bigquery
