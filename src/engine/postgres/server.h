#pragma once

#include <functional>
#include <memory>

#include "engine/connection.h"

namespace plait {

struct PostgresServer {
  std::vector<std::pair<std::string, std::string>> parameters;  // libpq's keywords.
  std::string set_up;                                           // SQL for each new or reset connection.
  // A DROP took other objects with it.
  std::function<void()> on_cascade;
};

std::unique_ptr<Connection> connect_to_postgres(const PostgresServer& server);

}  // namespace plait
