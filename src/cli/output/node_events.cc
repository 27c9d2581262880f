#include "cli/output/node_events.h"

namespace plait {
namespace {

thread_local const Node* running = nullptr;
thread_local Instant running_since = 0;

// Without a zone, as dbt has it in node_info.
std::string bare_time(Instant instant) {
  if (instant == 0) return {};
  std::string text = format_instant(instant);
  text.pop_back();
  return text;
}

Value node_info(const Node& node, std::string_view status, Instant started, Instant finished) {
  const Value& meta = node.details["meta"].is_dict() ? node.details["meta"] : node.config["meta"];
  return Value::dict({
      {"materialized", node.materialized()},
      {"meta", meta.is_dict() ? meta : Value::dict()},
      {"node_checksum", node.checksum},
      {"node_finished_at", bare_time(finished)},
      {"node_name", node.name},
      {"node_path", node.path},
      {"node_relation", Value::dict({{"alias", node.alias},
                                     {"database", node.database.value_or("")},
                                     {"relation_name", node.relation_name},
                                     {"schema", node.schema}})},
      {"node_started_at", bare_time(started)},
      {"node_status", status},
      {"resource_type", resource_type_name(node.type)},
      {"unique_id", node.unique_id},
  });
}

}  // namespace

std::string name_with_version(const Node& node, std::string_view separator) {
  const Value& version = node.details["version"];
  return version.is_none() ? node.name : cat(node.name, separator, "v", version.str());
}

std::string table_name(const Node& node) {
  if (node.type == ResourceType::kSource) return cat(node.details["source_name"].str(), ".", node.name);
  return node.type == ResourceType::kModel ? name_with_version(node, ".") : node.name;
}

std::string test_label(const Node& test) {
  if (test.type != ResourceType::kUnitTest) return test.name;
  return cat(test.details["model"].str(), "::", name_with_version(test, "_"));
}

std::string describe_node_for_log(const Node& node, std::string_view usual_database) {
  const auto relation = [&] {
    const bool usual = node.database.value_or("").empty() || node.database == usual_database;
    return cat(usual ? "" : node.database.value_or("") + ".", node.schema, ".", node.alias);
  };
  switch (node.type) {
    case ResourceType::kModel: {
      const bool has_batches =
          node.materialized() == "incremental" && node.config["incremental_strategy"] == Value("microbatch");
      return cat(node.is_python ? "python " : "sql ", has_batches ? "microbatch" : node.materialized(),
                 " model ", relation());
    }
    case ResourceType::kSeed:
      return "seed file " + relation();
    case ResourceType::kSnapshot:
    case ResourceType::kFunction:
      return cat(resource_type_name(node.type), " ", relation());
    case ResourceType::kSource:
      return cat("freshness of ", node.details["source_name"].str(), ".", node.name);
    default:
      return cat(resource_type_name(node.type), " ", test_label(node));
  }
}

Value started_node_info(const Node& node) { return node_info(node, "started", now(), 0); }

Value finished_node_info(const NodeResult& result) {
  const Instant finished = result.finished_at == 0 ? now() : result.finished_at;
  return node_info(*result.node, status_name(result.status),
                   result.started_at == 0 ? finished : result.started_at, finished);
}

void set_running_node(const Node* node) {
  running = node;
  running_since = now();
}

const Node* running_node() { return running; }

Value with_running_node(Value data) {
  if (running != nullptr) data.as_dict().set("node_info", node_info(*running, "executing", running_since, 0));
  return data;
}

Value run_result_data(const NodeResult& result) {
  List timing;
  for (const Timing& step : result.timing) {
    timing.push_back(Value::dict({{"name", step.name},
                                  {"started_at", format_instant(step.started_at)},
                                  {"completed_at", format_instant(step.completed_at)}}));
  }
  return Value::dict({
      {"adapter_response", result.adapter_response.is_none() ? Value::dict() : result.adapter_response},
      {"execution_time", result.execution_time},
      {"message", result.message.value_or("")},
      {"num_failures", result.failures.value_or(0)},
      {"status", status_name(result.status)},
      {"thread", result.thread_id},
      {"timing_info", Value::list(std::move(timing))},
  });
}

}  // namespace plait
