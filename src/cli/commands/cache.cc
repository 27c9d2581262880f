#include "state/change/freshness/cache.h"

#include <algorithm>

#include "analysis/caches.h"
#include "analysis/inputs/schema_files.h"
#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "value/json.h"

namespace plait {
namespace {

void print_status(CommandCall& call) {
  const CacheStatus status = cache_status(call.project());
  const size_t files = count_fresh_files(call.project());
  if (call.flags().text("output") == "json") {
    print_result(call, to_json(Value::dict({{"source_schemas", status.source_schemas.size()},
                                            {"queries", status.queries},
                                            {"expired_queries", status.expired_queries},
                                            {"freshness", files}})));
    return;
  }
  print_result(call,
               cat("Source schemas: ", status.source_schemas.size(), "\nQuery results: ", status.queries,
                   status.expired_queries > 0 ? cat(", and ", status.expired_queries, " expired") : "",
                   "\nFreshness: ", plural(files, "file")));
}

bool refresh(CommandCall& call, bool exports) {
  const Refresh outcome = refresh_caches(call.snapshot(), analysis_options(call), exports);
  for (const Diagnostic& problem : outcome.problems) print_diagnostic(call, problem);
  const bool succeeded = std::ranges::count(outcome.problems, Severity::kError, &Diagnostic::severity) == 0;
  call.log().note(cat("Described ", plural(outcome.described, "source"), '.'));
  if (exports) call.log().note(cat(succeeded ? "Wrote " : "Did not write ", kExportedSchemas, '.'));
  return succeeded;
}

}  // namespace

bool manage_caches(CommandCall& call) {
  const std::string action = call.flags().text("action");
  bool succeeded = true;
  if (action == "clear") {
    clear_caches(call.project());
    clear_freshness(call.project());
  }
  if (action == "refresh") refresh_freshness(*call.snapshot().services);
  if (action == "refresh" || action == "export") succeeded = refresh(call, action == "export");
  print_status(call);
  return succeeded;
}

}  // namespace plait
