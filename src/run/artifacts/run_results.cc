#include "run/artifacts/run_results.h"

#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "base/path.h"
#include "run/calendar.h"

namespace plait {
namespace {

void describe_effort(const NodeResult& result, DataSink& sink) {
  sink.key("timing");
  sink.begin_list();
  for (const Timing& timing : result.timing) {
    sink.begin_dict();
    sink.text_field("name", timing.name);
    sink.text_field("started_at", format_instant(timing.started_at));
    sink.text_field("completed_at", format_instant(timing.completed_at));
    sink.end_dict();
  }
  sink.end_list();
  sink.text_field("thread_id", result.thread_id);
  sink.field("execution_time", result.execution_time);
  sink.field("adapter_response", result.adapter_response.is_none() ? Value::dict() : result.adapter_response);
}

void describe_windows(std::string_view name, const std::vector<Window>& windows, DataSink& sink) {
  sink.key(name);
  sink.begin_list();
  for (const Window& window : windows)
    sink.value(Value::list({iso_format(window.start), iso_format(window.end)}));
  sink.end_list();
}

void describe_node_result(const Invocation& run, const NodeResult& result, DataSink& sink) {
  static const CompiledNode kNothing;
  const Node* node = result.node;
  const CompiledNode& compiled = node == nullptr ? kNothing : run.compiled[node->id];
  const bool has_code = node == nullptr || compiled.compiled ||
                        (node->type <= ResourceType::kFunction && node->type != ResourceType::kSeed);
  std::string_view relation = result.relation_name;
  if (relation.empty() && has_code && node != nullptr) relation = node->relation_name;

  sink.begin_dict();
  describe_result(result, sink);
  sink.text_field("unique_id", result.unique_id);
  sink.field("compiled", has_code ? Value(compiled.compiled) : Value());
  sink.key("compiled_code");
  if (compiled.compiled) {
    sink.text(compiled.code);
  } else {
    sink.value(Value());
  }
  sink.field("relation_name", relation.empty() ? Value() : Value(relation));
  sink.end_dict();
}

void describe_source_result(const NodeResult& result, DataSink& sink) {
  sink.begin_dict();
  sink.text_field("unique_id", result.unique_id);
  if (result.age) {
    sink.text_field("max_loaded_at", iso_format(result.age->max_loaded_at));
    sink.text_field("snapshotted_at", iso_format(result.age->snapshotted_at));
    sink.field("max_loaded_at_time_ago_in_s", result.age->seconds);
    sink.text_field("status", status_name(result.status));
    sink.field("criteria", result.node->details["freshness"]);
    describe_effort(result, sink);
  } else {
    sink.optional_text_field("error", result.message);
    sink.text_field("status", status_name(Status::kRuntimeError));
  }
  sink.end_dict();
}

// An artifact of `metadata`, `results`, `elapsed_time` and any `args`.
struct ResultsFile {
  std::string path;
  std::string_view schema;
  Value args;
  std::function<bool(const NodeResult&)> includes;
  std::function<void(const NodeResult&, DataSink&)> describe;
};

void write_results(const Invocation& run, const RunOutcome& outcome, const ResultsFile& results) {
  constexpr size_t kResultsPerPiece = 256;
  std::vector<const NodeResult*> included;
  for (const NodeResult& result : outcome.results) {
    if (results.includes(result)) included.push_back(&result);
  }
  std::string head;
  JsonWriter writer(head);
  writer.begin_dict();
  writer.key("metadata");
  writer.begin_dict();
  describe_artifact_metadata(run.configuration, results.schema, writer);
  writer.end_dict();
  writer.field("elapsed_time", outcome.elapsed_time);
  if (!results.args.is_none()) writer.field("args", results.args);
  writer.key("results");
  writer.begin_list();

  OutputFile file(results.path, OutputFile::Mode::kReplace);
  file.write(head);
  const auto produce = [&](size_t piece, std::string& out) {
    if (piece > 0) out += ',';
    JsonWriter items(out);
    const size_t end = std::min(included.size(), (piece + 1) * kResultsPerPiece);
    for (size_t i = piece * kResultsPerPiece; i < end; ++i) results.describe(*included[i], items);
  };
  parallel_pipeline((included.size() + kResultsPerPiece - 1) / kResultsPerPiece, produce,
                    [&](const std::string& text) { file.write(text); });
  file.write("]}");
  file.finish();
  run.observer.artifact_written(results.path);
}

std::vector<Window> parse_windows(const Value& pairs) {
  std::vector<Window> windows;
  for (const Value& pair : pairs.items()) {
    const std::optional<Instant> start =
        pair.items().size() == 2 ? read_instant(pair.items()[0]) : std::nullopt;
    const std::optional<Instant> end = start ? read_instant(pair.items()[1]) : std::nullopt;
    if (!start || !end)
      throw Error(ErrorKind::kRuntime, cat("The last run's results have a malformed batch: ", pair.repr()));
    windows.push_back({*start, *end});
  }
  return windows;
}

}  // namespace

void describe_result(const NodeResult& result, DataSink& sink) {
  sink.text_field("status", status_name(result.status));
  describe_effort(result, sink);
  sink.optional_text_field("message", result.message);
  sink.field("failures", result.failures ? Value(*result.failures) : Value());
  describe_batches(result.batches, sink);
}

void describe_batches(const std::optional<Batches>& batches, DataSink& sink) {
  sink.key("batch_results");
  if (!batches) {
    sink.value(Value());
    return;
  }
  sink.begin_dict();
  describe_windows("successful", batches->successful, sink);
  describe_windows("failed", batches->failed, sink);
  sink.end_dict();
}

Batches parse_batches(const Value& batch_results) {
  return {parse_windows(batch_results["successful"]), parse_windows(batch_results["failed"])};
}

void write_run_results(const Invocation& run, const RunOutcome& outcome) {
  const Value& flags = run.configuration.options.flags;
  write_results(run, outcome,
                {.path = run.target.path_of(kRunResultsFile),
                 .schema = "run-results/v6",
                 .args = flags.is_none() ? Value::dict() : run.target.masked(flags),
                 .includes =
                     [](const NodeResult& result) {
                       return !result.error || result.node == nullptr || !result.node->is_ephemeral();
                     },
                 .describe = [&run](const NodeResult& result,
                                    DataSink& sink) { describe_node_result(run, result, sink); }});
}

void write_source_results(const Invocation& run, const RunOutcome& outcome) {
  const std::string& chosen = run.request.freshness_output;
  write_results(
      run, outcome,
      {.path = chosen.empty() ? run.target.path_of("sources.json") : absolute_path(chosen),
       .schema = "sources/v3",
       .includes =
           [](const NodeResult& result) { return result.age || result.status == Status::kRuntimeError; },
       .describe = describe_source_result});
}

}  // namespace plait
