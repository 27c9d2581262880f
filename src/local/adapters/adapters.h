#pragma once

#include "adapter/session.h"
#include "context/services.h"
#include "local/store/connection.h"

namespace plait::local {

// For a DuckDB target: its own adapter, on other files.
std::unique_ptr<Adapter> make_duckdb_copy(const Configuration& configuration, const Adapter& target);
std::unique_ptr<Adapter> make_translating_adapter(const Configuration& configuration,
                                                  std::unique_ptr<Adapter> target);

// Tells the user of each statement once.
LeftOut reporter_for(Warehouse& warehouse);

// Runs `work` on the session's connection. `purpose` is for the log.
void with_connection(Session& session, std::string_view purpose,
                     const std::function<void(LocalConnection&)>& work);

}  // namespace plait::local
