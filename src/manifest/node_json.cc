#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/environment.h"
#include "base/version.h"
#include "manifest/manifest_json.h"

namespace plait {
namespace {

using enum ResourceType;

// Those that come from SQL or CSV, and so have a relation's name, a checksum and code.
bool is_built(ResourceType type) { return type <= kFunction; }

void text_or_none(DataSink& sink, std::string_view name, std::string_view text) {
  if (text.empty()) {
    sink.field(name, Value());
  } else {
    sink.text_field(name, text);
  }
}

void dict_field(DataSink& sink, std::string_view name, const Value& dict) {
  sink.key(name);
  if (dict.is_none()) {
    sink.begin_dict();
    sink.end_dict();
  } else {
    sink.value(dict);
  }
}

void describe_refs(const Node& node, DataSink& sink) {
  sink.key("refs");
  sink.begin_list();
  for (const RefCall& ref : node.refs) {
    sink.begin_dict();
    sink.text_field("name", ref.name);
    text_or_none(sink, "package", ref.package);
    sink.field("version", ref.version);
    sink.end_dict();
  }
  sink.end_list();
}

void describe_sources(const Node& node, DataSink& sink) {
  sink.key("sources");
  sink.begin_list();
  for (const SourceCall& source : node.sources) {
    sink.begin_list();
    sink.text(source.source_name);
    sink.text(source.table_name);
    sink.end_list();
  }
  sink.end_list();
}

void describe_calls(std::string_view name, const std::vector<RefCall>& calls, DataSink& sink) {
  sink.key(name);
  sink.begin_list();
  for (const RefCall& call : calls) {
    sink.begin_list();
    if (!call.package.empty()) sink.text(call.package);
    sink.text(call.name);
    sink.end_list();
  }
  sink.end_list();
}

void describe_dependencies(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                           DataSink& sink) {
  sink.key("depends_on");
  sink.begin_dict();
  sink.key("macros");
  sink.begin_list();
  for (const MacroId macro : node.macros) sink.text(manifest.macros.all[macro].unique_id);
  if (compiled != nullptr) {
    for (const MacroId macro : compiled->macros) sink.text(manifest.macros.all[macro].unique_id);
  }
  sink.end_list();
  if (node.type != kSeed) {
    sink.key("nodes");
    sink.begin_list();
    for (const NodeId parent : node.parents) sink.text(manifest.nodes[parent].unique_id);
    sink.end_list();
  }
  sink.end_dict();
}

void describe_checksum(const Node& node, DataSink& sink) {
  // A seed too large to hash has its path instead.
  const bool is_path = node.checksum == node.original_file_path;
  sink.key("checksum");
  sink.begin_dict();
  sink.text_field("name", node.checksum.empty() ? "none" : (is_path ? "path" : "sha256"));
  sink.text_field("checksum", node.checksum);
  sink.end_dict();
}

void describe_compilation(const CompiledNode* compiled, DataSink& sink) {
  text_or_none(sink, "compiled_path", compiled != nullptr ? std::string_view(compiled->compiled_path) : "");
  if (compiled == nullptr || !compiled->compiled) return;
  sink.field("compiled", true);
  sink.text_field("compiled_code", compiled->code);
  sink.field("extra_ctes_injected", true);
  sink.key("extra_ctes");
  sink.begin_list();
  for (const CompiledNode::Cte& cte : compiled->extra_ctes) {
    sink.begin_dict();
    sink.text_field("id", cte.id);
    sink.text_field("sql", cte.sql);
    sink.end_dict();
  }
  sink.end_list();
}

// Details that nearly every node leaves at dbt's default are not stored.
void describe_absent_details(const Node& node, DataSink& sink) {
  static const Value kDefaults = Value::dict({
      {"meta", Value::dict().make_immortal()},
      {"group", Value()},
      {"docs", Value::dict({{"show", true}, {"node_color", Value()}}).make_immortal()},
      {"doc_blocks", Value::list().make_immortal()},
      {"contract", Value::dict({{"enforced", false}, {"alias_types", true}, {"checksum", Value()}})},
  });
  for (const auto& [key, value] : kDefaults.entries()) {
    if (node.type == kSeed && key.as_string() == "contract") continue;
    if (node.details.entries().lookup(key) == nullptr) sink.field(key.as_string(), value);
  }
}

void describe_built_node(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                         DataSink& sink) {
  sink.text_field("alias", node.alias);
  describe_checksum(node, sink);
  text_or_none(sink, "build_path", compiled != nullptr ? std::string_view(compiled->build_path) : "");
  sink.text_field("raw_code", node.code.text());
  describe_absent_details(node, sink);
  describe_dependencies(manifest, node, compiled, sink);
  if (node.type == kSeed) return;
  sink.text_field("language", node.is_python ? "python" : node.path.ends_with(".js") ? "javascript" : "sql");
  describe_refs(node, sink);
  describe_sources(node, sink);
  describe_calls("metrics", node.metrics, sink);
  describe_calls("functions", node.functions, sink);
  describe_compilation(compiled, sink);
}

void describe_declared_node(const Manifest& manifest, const Node& node, DataSink& sink) {
  if (node.type == kSource) {
    sink.text_field("identifier", node.alias);
    return;
  }
  describe_dependencies(manifest, node, nullptr, sink);
  if (node.type == kUnitTest) {
    text_or_none(sink, "checksum", node.checksum);
    text_or_none(sink, "schema", node.schema);
    return;
  }
  describe_refs(node, sink);
  if (node.type == kExposure || node.type == kMetric) {
    describe_sources(node, sink);
    describe_calls("metrics", node.metrics, sink);
  }
}

// Only records lose their empty fields; the None in a user's own `meta` stays.
void drop_empty_fields(const Value& record) {
  static constexpr std::array<std::string_view, 18> kRecords{"arguments",
                                                             "config",
                                                             "constraints",
                                                             "contract",
                                                             "docs",
                                                             "error_after",
                                                             "external",
                                                             "freshness",
                                                             "latest_version_pointer",
                                                             "overloads",
                                                             "post-hook",
                                                             "pre-hook",
                                                             "quoting",
                                                             "refs",
                                                             "returns",
                                                             "snapshot_meta_column_names",
                                                             "test_metadata",
                                                             "warn_after"};
  for (const Value& item : record.items()) drop_empty_fields(item);
  if (!record.is_dict()) return;
  Dict kept;
  kept.reserve(record.entries().size());
  for (const auto& [key, value] : record.entries()) {
    if (value.is_none()) continue;
    kept.put(key, value);
    const std::string_view name = key.is_string() ? key.as_string() : "";
    if (std::ranges::binary_search(kRecords, name)) drop_empty_fields(value);
    if (name != "columns") continue;
    for (const auto& column : value.entries()) drop_empty_fields(column.value);
  }
  record.as_dict() = std::move(kept);
}

// Adds what templates see and manifest.json lacks.
Value finish_node(Value value, const Node& node, NodeShape shape) {
  if (is_built(node.type)) {
    const Value& calls = node.config_call_dict;
    value.as_dict().set("config_call_dict", calls.is_none() ? Value::dict() : calls.deep_copy());
  }
  if (node.is_refable()) value.as_dict().set("defer_relation", Value());
  if (shape == NodeShape::kContext) drop_empty_fields(value);
  return value;
}

// Passes on a dict with only one of its entries.
class FieldFilter final : public DataSink {
 public:
  FieldFilter(std::string_view name, DataSink& sink) : name_(name), sink_(sink) {}

  void begin_dict() override {
    if (depth_++ == 0 || wanted_) sink_.begin_dict();
  }
  void end_dict() override {
    if (--depth_ == 0 || wanted_) sink_.end_dict();
  }
  void begin_list() override {
    if (wanted_) sink_.begin_list();
  }
  void end_list() override {
    if (wanted_) sink_.end_list();
  }
  void key(std::string_view name) override {
    if (depth_ == 1) wanted_ = name == name_;
    if (wanted_) sink_.key(name);
  }
  void text(std::string_view content) override {
    if (wanted_) sink_.text(content);
  }
  void value(const Value& content) override {
    if (wanted_) sink_.value(content);
  }

 private:
  std::string_view name_;
  DataSink& sink_;
  int depth_ = 0;
  bool wanted_ = false;
};

}  // namespace

void describe_node(const Manifest& manifest, const Node& node, const CompiledNode* compiled, DataSink& sink) {
  static const double kCreatedAt = static_cast<double>(now()) / 1e6;
  const bool has_relation = is_built(node.type) || node.type == kSource;
  sink.begin_dict();
  if (has_relation) {
    sink.optional_text_field("database", node.database);
    sink.text_field("schema", node.schema);
  }
  sink.text_field("name", node.name);
  sink.text_field("resource_type", resource_type_name(node.type));
  sink.text_field("package_name", node.package_name);
  sink.text_field("path", node.path);
  sink.text_field("original_file_path", node.original_file_path);
  sink.text_field("unique_id", node.unique_id);
  dict_field(sink, "config", node.config);
  if (node.type == kGroup || node.type == kSemanticModel || node.type == kSavedQuery) {
    text_or_none(sink, "description", node.description);
  } else {
    sink.text_field("description", node.description);
  }
  if (node.type != kGroup) {
    sink.texts_field("fqn", node.fqn);
    sink.field("created_at", kCreatedAt);
    if (node.type != kUnitTest) dict_field(sink, "unrendered_config", node.unrendered_config);
    if (node.type != kUnitTest && node.type != kSemanticModel) sink.texts_field("tags", node.tags);
    if (has_relation) {
      dict_field(sink, "columns", node.columns);
      text_or_none(sink, "patch_path", node.patch_path);
      text_or_none(sink, "relation_name", node.relation_name);
    }
    if (is_built(node.type)) {
      describe_built_node(manifest, node, compiled, sink);
    } else {
      describe_declared_node(manifest, node, sink);
    }
  }
  for (const auto& [key, value] : node.details.entries()) {
    if (compiled != nullptr && compiled->hook_position > 0 && key.as_string() == "index") {
      sink.field("index", compiled->hook_position);
    } else if (key.as_string() != "seed_digest") {
      sink.field(key.as_string(), value);
    }
  }
  sink.end_dict();
}

Value node_to_value(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                    NodeShape shape) {
  ValueBuilder builder;
  describe_node(manifest, node, compiled, builder);
  return finish_node(builder.finish(), node, shape);
}

std::optional<Value> node_field(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                                NodeShape shape, std::string_view name) {
  if (name == "config" && node.config.is_dict()) {  // By far the most often read.
    Value config = node.config.deep_copy();
    if (shape == NodeShape::kContext) drop_empty_fields(config);
    return config;
  }
  ValueBuilder builder;
  FieldFilter filter(name, builder);
  describe_node(manifest, node, compiled, filter);
  const Value fields = finish_node(builder.finish(), node, shape);
  const Value* field = fields.entries().find(name);
  return field == nullptr ? std::nullopt : std::optional(*field);
}

std::string_view manifest_section(ResourceType type) {
  return type <= kSqlOperation ? "nodes" : resource_section(type);
}

void describe_artifact_metadata(const Configuration& configuration, std::string_view schema, DataSink& sink,
                                const Value& more_env) {
  constexpr std::string_view kCustomPrefix = "DBT_ENV_CUSTOM_ENV_";
  sink.text_field("dbt_schema_version", cat("https://schemas.getdbt.com/dbt/", schema, ".json"));
  sink.text_field("dbt_version", kDbtVersion);
  sink.text_field("generated_at", format_instant(now()));
  sink.text_field("invocation_id", configuration.invocation_id);
  sink.text_field("invocation_started_at", format_instant(configuration.started_at));
  sink.key("env");
  sink.begin_dict();
  for (const auto& [name, value] : environment_with_prefix(kCustomPrefix)) {
    sink.text_field(std::string_view(name).substr(kCustomPrefix.size()), value);
  }
  for (const auto& [name, value] : more_env.entries()) sink.field(name.as_string(), value);
  sink.end_dict();
}

}  // namespace plait
