#pragma once

#include "analysis/project_analysis.h"

// What `plait cache` does to the source schemas and the query results.
namespace plait {

struct CacheStatus {
  Strings source_schemas;  // Files, relative to target/db.
  size_t queries = 0;
  size_t expired_queries = 0;
};

CacheStatus cache_status(const Project& project);
void clear_caches(const Project& project);

struct Refresh {
  size_t described = 0;
  std::vector<Diagnostic> problems;  // An error for each query that failed, a warning for each missing table.
};

// Describes every source anew and, if that went well, forgets the query results. With `exports`, also
// writes the file to commit.
Refresh refresh_caches(const Snapshot& snapshot, const AnalysisOptions& options, bool exports);

}  // namespace plait
