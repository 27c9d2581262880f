#pragma once

#include "run/observer.h"
#include "workspace/workspace.h"

namespace plait {

class StagedBuild;

enum class Command : uint8_t {
  kCompile,
  kRun,
  kTest,
  kSeed,
  kSnapshot,
  kBuild,
  kShow,
  kClone,
  kRunOperation,
  kFreshness,
  kDocsGenerate,
};

// A node's relation in the manifest that --state or --defer-state names.
struct DeferredRelation {
  NodeId node = 0;  // In today's manifest.
  // The node as the other manifest.json has it: database, schema, alias, relation_name, resource_type,
  // name, description, compiled_code, meta, tags and config are read.
  Value state;
};

// What an earlier run did of a microbatch model, for `retry`.
struct EarlierBatches {
  NodeId node = 0;
  Batches batches;
};

struct RunRequest {
  Command command = Command::kBuild;
  // Already limited to the types that the command runs; ephemeral models may be among them.
  // For `show` and `compile --inline`, just the nodes to show. For freshness, sources.
  std::vector<NodeId> selected;

  StagedBuild* staging = nullptr;  // For `apply`.

  bool full_refresh = false;
  bool fail_fast = false;
  bool store_failures = false;
  bool warn_error = false;  // A test's warning is a failure: --warn-error, or LogTestResult in its options.
  bool write_json = true;   // manifest.json, run_results.json, sources.json
  bool populate_cache = true;
  bool introspect = true;
  bool use_query_cache = false;  // Only for `compile`.
  bool inject_ephemeral_ctes = true;
  bool empty = false;
  std::optional<Window> sample;  // From parse_sample_window.
  std::optional<Instant> event_time_start;
  std::optional<Instant> event_time_end;

  bool defer = false;
  bool favor_state = false;
  std::vector<DeferredRelation> deferred;  // For --defer and clone: every node that both manifests have.
  std::vector<EarlierBatches> earlier_batches;

  bool show_seeds = false;
  int64_t limit = 5;  // Of show; negative for all rows.
  std::string cte;    // Of show: the one to preview, in place of the whole query.

  std::string macro;  // Of run-operation: "name" or "package.name".
  Value macro_arguments;
  std::optional<std::string> operation_sql;  // run-operation --sql, in place of a macro.

  std::string freshness_output;  // Empty: target/sources.json.
  bool docs_compile = true;
  bool empty_catalog = false;
  bool docs_selection = false;  // --select or --exclude was given, so the catalog is limited to it.
};

struct RunOutcome {
  std::vector<NodeResult> results;     // In the order in which they ended, hooks included.
  std::vector<CompiledNode> compiled;  // By NodeId.
  // What refused or stopped the command as a whole, for which dbt exits with 2. A node that does not
  // compile under `compile`, `show` or `docs generate` is here too.
  std::vector<Diagnostic> errors;
  bool interrupted = false;
  double elapsed_time = 0;
  Value catalog;  // Of docs generate: catalog.json.

  bool succeeded() const;
};

// Runs one command and writes its artifacts, manifest.json included. Prints nothing, and does not throw
// Error. The results point into `snapshot`.
RunOutcome run_command(Snapshot& snapshot, const RunRequest& request, RunObserver& observer);

// The text of --sample: "3 days", or "{'start': '2024-07-01', 'end': '2024-07-08'}". Throws a usage Error.
Window parse_sample_window(std::string_view text, Instant now);

// What the last command left in `target_folder`, in the shape of run_results.json (`args`, and `results`
// with unique_id, status and batch_results), or None. If that command was killed, this comes from its
// journal, and each node that it had not finished is "skipped".
Value read_last_results(const std::string& target_folder);

// Reads the batch_results of one such result.
Batches parse_batches(const Value& batch_results);

}  // namespace plait
