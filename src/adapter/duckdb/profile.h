#pragma once

#include "base/text.h"
#include "value/value.h"

namespace plait {

struct DuckProfile {
  Value target;  // With dbt-duckdb's defaults, and no secrets.
  std::string path;
  Strings databases;        // Its own, and then those that it attaches.
  Dict options;             // For opening the database.
  Strings database_set_up;  // Extensions, secrets and attachments.
  Strings connection_set_up;
  Strings module_paths;  // Where Python models find their imports.
  StringSet ducklakes;   // In lower case, as are the keys of `capabilities`.
  Dict capabilities;
  bool keep_open = true;
  int64_t connect_attempts = 1;
  int64_t query_attempts = 1;
  Strings retryable;  // Names of the Python driver's exceptions.
  // Why no connection can be made. Commands that need none still work.
  std::string unsupported;
};

DuckProfile read_duck_profile(const Value& output);

}  // namespace plait
