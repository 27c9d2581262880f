#include "engine/duckdb/api.h"

#include "base/environment.h"

namespace plait::duck {

const Api& api() {
  static const Api loaded{SharedLibrary(environment_variable("PLAIT_DUCKDB_LIBRARY").value_or("libduckdb.so"),
                                        "Install DuckDB 1.5 or later with: pip install duckdb")};
  return loaded;
}

}  // namespace plait::duck
