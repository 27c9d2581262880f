#pragma once

#include <memory>

#include "engine/connection.h"

namespace plait {

// An open DuckDB database. Once it and its connections are gone, the file is checkpointed and unlocked.
class DuckDatabase {
 public:
  // Python models need DuckDB's Python module to have opened the database, which takes longer.
  enum class Opener : uint8_t { kNative, kPython };

  // `options` maps DuckDB's start-up settings to their values.
  DuckDatabase(const std::string& path, const Dict& options, Opener opener = Opener::kNative);
  explicit DuckDatabase(const std::string& path);  // For plait's own use: it downloads no extension.
  DuckDatabase(const DuckDatabase&) = delete;
  DuckDatabase& operator=(const DuckDatabase&) = delete;
  ~DuckDatabase();

  std::unique_ptr<Connection> connect();

  static int major_version();

 private:
  void open_natively(const std::string& path, const Dict& options);
  void open_in_python(const std::string& path, const Dict& options);

  Opener opener_;
  void* handle_ = nullptr;
};

}  // namespace plait
