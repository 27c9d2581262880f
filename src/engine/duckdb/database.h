#pragma once

#include <memory>

#include "engine/connection.h"

namespace plait {

// An open DuckDB database. Once it and its connections are gone, the file is checkpointed and unlocked.
class DuckDatabase {
 public:
  // `options` maps DuckDB's start-up settings to their values.
  DuckDatabase(const std::string& path, const Dict& options);
  DuckDatabase(const DuckDatabase&) = delete;
  DuckDatabase& operator=(const DuckDatabase&) = delete;
  ~DuckDatabase();

  std::unique_ptr<Connection> connect();

  static int major_version();

 private:
  void* handle_ = nullptr;
};

}  // namespace plait
