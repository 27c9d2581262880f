#include "cli/embedding.h"

#include "run/artifacts/run_results.h"

namespace plait {
namespace {

Embedder embedder;
std::function<void(std::string_view)> python_printer;

void hand_over(const char* kind, const std::function<void(DataSink&)>& describe) {
  if (embedder.receive == nullptr) return;
  std::string json;
  JsonWriter writer(json);
  describe(writer);
  embedder.receive(kind, json.c_str());
}

void describe_node_result(const Manifest& manifest, const RunOutcome& outcome, const NodeResult& result,
                          DataSink& sink) {
  sink.begin_dict();
  describe_result(result, sink);
  sink.text_field("unique_id", result.unique_id);
  sink.key("node");
  if (result.node == nullptr) {
    sink.value(Value());
  } else {
    const NodeId id = result.node->id;
    describe_node(manifest, *result.node, id < outcome.compiled.size() ? &outcome.compiled[id] : nullptr,
                  sink);
  }
  if (result.rows) {
    sink.key("agate_table");
    sink.begin_dict();
    sink.texts_field("column_names", result.rows->columns);
    sink.key("rows");
    sink.begin_list();
    for (const List& row : result.rows->values) sink.value(Value::list(row));
    sink.end_list();
    sink.end_dict();
  }
  if (result.age) {
    sink.field("age", result.age->seconds);
    sink.text_field("max_loaded_at", format_instant(result.age->max_loaded_at));
    sink.text_field("snapshotted_at", format_instant(result.age->snapshotted_at));
  }
  sink.end_dict();
}

}  // namespace

void set_embedder(Embedder new_embedder) { embedder = new_embedder; }

bool embedder_wants_events() { return embedder.wants_events; }

void hand_over_event(const std::string& json) { embedder.receive("event", json.c_str()); }

void hand_over_error(const Diagnostic& error) {
  hand_over("error", [&](DataSink& sink) { sink.text(format_diagnostic(error)); });
}

void hand_over_verdict(bool passed) {
  hand_over("verdict", [&](DataSink& sink) { sink.value(passed); });
}

void hand_over_lines(const Strings& listed) {
  hand_over("lines", [&](DataSink& sink) { sink.value(listed); });
}

void hand_over_manifest(const Snapshot& snapshot) {
  if (embedder.receive != nullptr)
    embedder.receive("manifest", manifest_text(snapshot.configuration, snapshot.manifest).c_str());
}

void hand_over_outcome(const Snapshot& snapshot, const RunOutcome& outcome) {
  if (outcome.catalog.is_dict()) {
    hand_over("catalog", [&](DataSink& sink) { sink.value(outcome.catalog); });
    return;
  }
  hand_over("results", [&](DataSink& sink) {
    sink.begin_dict();
    sink.field("elapsed_time", outcome.elapsed_time);
    sink.field("args", snapshot.configuration.options.flags);
    sink.key("results");
    sink.begin_list();
    for (const NodeResult& result : outcome.results)
      describe_node_result(snapshot.manifest, outcome, result, sink);
    sink.end_list();
    sink.end_dict();
  });
}

void set_python_printer(std::function<void(std::string_view)> printer) {
  python_printer = std::move(printer);
}

void print_for_python(std::string_view line) {
  if (python_printer) python_printer(line);
}

}  // namespace plait
