#pragma once

#include "adapter/adapter.h"

// The file of a DuckDB database that this process has open.
namespace plait {

// Empty for another engine, where the default database is an attached one, or its log may be somewhere else.
std::string duckdb_file_of(const Adapter& adapter);

// The checksum that each block starts with, or nothing if one cannot be read. Negative numbers are skipped.
std::optional<std::string> read_block_checksums(const std::string& path, const Strings& blocks,
                                                int64_t block_size);

}  // namespace plait
