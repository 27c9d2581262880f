#pragma once

#include <functional>

#include "base/source.h"
#include "base/text.h"
#include "value/value.h"

namespace plait {

class Csv;

struct SeedRequest {
  std::string path;        // To open.
  std::string shown_path;  // For messages.
  std::string delimiter = ",";
  Value column_types;                 // The config: a dict or None. These columns are read as text.
  std::function<void(Csv&)> prepare;  // Sees the cells before their types are found.
};

// What load_agate_table() gives: a Table, with `original_abspath`. Errors name the file, line and cause.
Value read_seed(const SeedRequest& request);

// The header and then each row of a comma-separated file, such as a fixture, with cells as written.
std::vector<Strings> read_csv_records(const SourceRef& file);

}  // namespace plait
