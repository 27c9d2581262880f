#include "adapter/adapter.h"

#include "adapter/duckdb/adapter.h"
#include "adapter/postgres/adapter.h"

namespace plait {

std::unique_ptr<Adapter> make_adapter(const AdapterSettings& settings) {
  if (settings.type == "duckdb")
    return std::make_unique<DuckAdapter>(settings, read_duck_profile(settings.output));
  if (settings.type == "postgres")
    return std::make_unique<PostgresAdapter>(settings, read_postgres_profile(settings.output));
  throw Error(ErrorKind::kRuntime,
              cat("plait has no adapter of type '", settings.type, "'; it has duckdb and postgres.",
                  did_you_mean(settings.type, {"duckdb", "postgres"})));
}

}  // namespace plait
