#include "manifest/manifest_json.h"

namespace plait {
namespace {

Value pick(const Manifest& manifest, const Node& node, std::initializer_list<std::string_view> keys) {
  const Value whole = node_to_value(manifest, node, nullptr, NodeShape::kManifest);
  Dict picked;
  for (const std::string_view key : keys) {
    picked.set(key, key == "config" ? Value::dict({{"meta", whole[key]["meta"]}}) : whole[key]);
  }
  return picked;
}

Value time_spine_of(const Node& model) {
  const Value& spine = model.details["time_spine"];
  const Value& column = spine["standard_granularity_column"];
  return Value::dict({
      {"node_relation", node_relation(model)},
      {"primary_column",
       Value::dict({{"name", column}, {"time_granularity", model.columns[column.str()]["granularity"]}})},
      {"custom_granularities", spine["custom_granularities"]},
  });
}

}  // namespace

Value node_relation(const Node& model) {
  return Value::dict({{"alias", model.alias},
                      {"schema_name", model.schema},
                      {"database", model.database},
                      {"relation_name", model.relation_name.empty() ? Value() : Value(model.relation_name)}});
}

Value semantic_manifest(const Manifest& manifest) {
  List models;
  List metrics;
  List queries;
  List spines;
  List old_spines;
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::kSemanticModel) {
      models.push_back(pick(manifest, node,
                            {"name", "defaults", "description", "node_relation", "primary_entity", "entities",
                             "measures", "dimensions", "label", "metadata", "config"}));
    } else if (node.type == ResourceType::kMetric) {
      metrics.push_back(pick(manifest, node,
                             {"name", "description", "type", "type_params", "filter", "metadata", "label",
                              "config", "time_granularity"}));
    } else if (node.type == ResourceType::kSavedQuery) {
      queries.push_back(pick(
          manifest, node, {"name", "query_params", "description", "metadata", "label", "exports", "tags"}));
    } else if (node.type == ResourceType::kModel && node.details["time_spine"].truthy()) {
      spines.push_back(time_spine_of(node));
    } else if (node.name == "metricflow_time_spine") {
      old_spines.push_back(
          Value::dict({{"location", node.relation_name}, {"column_name", "date_day"}, {"grain", "day"}}));
    }
  }
  if (models.empty()) old_spines.clear();
  return Value::dict({
      {"semantic_models", Value::list(std::move(models))},
      {"metrics", Value::list(std::move(metrics))},
      {"project_configuration", Value::dict({{"time_spine_table_configurations", Value::list(old_spines)},
                                             {"metadata", Value()},
                                             {"time_spines", Value::list(std::move(spines))}})},
      {"saved_queries", Value::list(std::move(queries))},
  });
}

}  // namespace plait
