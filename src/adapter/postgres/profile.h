#pragma once

#include "engine/postgres/server.h"

namespace plait {

struct PostgresProfile {
  Value target;  // With dbt-postgres's defaults, and no password.
  PostgresServer server;
};

PostgresProfile read_postgres_profile(const Value& output);

}  // namespace plait
