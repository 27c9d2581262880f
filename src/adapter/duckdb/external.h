#pragma once

#include "adapter/methods.h"

// Files that stand in for tables.
namespace plait {

// The SQL for a source's `external_location`, if it has one. `source` is its dict in the manifest.
std::optional<std::string> external_location(const Value& source);

// The adapter's methods of these names.
Value external_write_options(const AdapterCall& call);
Value external_read_location(const AdapterCall& call);
Value external_csv_read_defaults(const AdapterCall& call);
Value external_csv_null_string(const AdapterCall& call);
Value external_csv_read_names(const AdapterCall& call);

}  // namespace plait
