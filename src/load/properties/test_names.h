#pragma once

#include <string>

#include "value/value.h"

// Orchestrators and stored results know a generic test by its name and hash, so both are exactly dbt's.
namespace plait {

struct TestNames {
  std::string full;
  std::string table;  // At most 63 bytes, for its file and its table of failures.
};

// `prefix` is like "not_null_orders".
TestNames make_test_names(std::string_view prefix, const Dict& arguments);

// The last part of its unique id.
std::string test_hash(std::string_view name, const Value& test_metadata);

}  // namespace plait
