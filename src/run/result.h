#pragma once

#include <optional>

#include "base/clock.h"
#include "base/diagnostic.h"
#include "intervals/grain.h"
#include "manifest/node.h"

namespace plait {

enum class Status : uint8_t {
  kSuccess,
  kPass,
  kWarn,
  kFail,
  kError,
  kRuntimeError,  // Of source freshness.
  kSkipped,
  kPartialSuccess,
  kNoOp,
};

std::string_view status_name(Status status);  // As in run_results.json: "partial success", "no-op".
bool is_failure(Status status);               // Makes the command exit with 1.

struct Timing {
  std::string_view name;  // "compile" or "execute"
  Instant started_at = 0;
  Instant completed_at = 0;
};

// Rows for people to read.
struct Rows {
  Strings columns;
  std::vector<List> values;
};

struct Batches {
  std::vector<Window> successful;
  std::vector<Window> failed;
};

struct SourceAge {
  Instant max_loaded_at = 0;
  Instant snapshotted_at = 0;
  double seconds = 0;
};

struct NodeResult {
  const Node* node = nullptr;  // Null only for run-operation.
  std::string unique_id;
  Status status = Status::kSuccess;
  std::optional<std::string> message;  // As in run_results.json, with secrets masked.
  std::optional<Diagnostic> error;     // The cause of kError and kRuntimeError.
  std::optional<int64_t> failures;     // Of a test.
  Value adapter_response;              // A dict, or None for an empty one.
  std::string thread_id;               // "Thread-1 (worker)", "main"
  Instant started_at = 0;
  Instant finished_at = 0;
  double execution_time = 0;
  std::vector<Timing> timing;

  // The answer of `show`, a sample of a seed under --show, or of the rows that a test failed on.
  std::optional<Rows> rows;
  bool stored_failures = false;      // All of a test's failing rows are in its relation.
  std::string relation_name;         // Of those stored rows.
  std::optional<Batches> batches;    // Of a microbatch model.
  std::optional<SourceAge> age;      // Of source freshness.
  const Node* blocked_by = nullptr;  // Of a skipped node: the failed one above it, if any.
};

}  // namespace plait
