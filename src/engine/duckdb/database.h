#pragma once

#include <memory>
#include <mutex>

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

  // The statements so far whose effect is in this instance and not in its file: attachments, extensions,
  // secrets and settings. They make another instance like it.
  Strings history() const;
  void remember(std::string_view statement);

  static int major_version();

 private:
  void* handle_ = nullptr;
  mutable std::mutex history_mutex_;
  Strings history_;
};

}  // namespace plait
