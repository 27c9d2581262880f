#include "load/properties/semantic_layer.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

Value meta_config(const Value& meta) { return Value::dict({{"meta", meta}}); }

// An entity or dimension of a column, or one derived from several, in the older spelling.
Value as_element(const Value& role, const Value& column) {
  const Value written = role.is_string() ? Value::dict({{"type", role}}) : role;
  const Value& name = written["name"].truthy() ? written["name"] : column["name"];
  const Value& expression = column.is_none() ? written["expr"] : column["name"];
  return Value::dict({{"name", name},
                      {"type", written["type"]},
                      {"description", (role.is_string() ? column : written)["description"]},
                      {"label", written["label"]},
                      {"expr", expression == name && !column.is_none() ? Value() : expression},
                      {"config", meta_config(merged(column["meta"], written["config"]["meta"]))}});
}

Value as_dimension(const Value& role, const Value& column) {
  Value dimension = as_element(role, column);
  dimension.as_dict().set("is_partition", role["is_partition"]);
  const Value& granularity = (column.is_none() ? role : column)["granularity"];
  if (granularity.truthy() && role.is_dict()) {
    dimension.as_dict().set("type_params", Value::dict({{"time_granularity", granularity},
                                                        {"validity_params", role["validity_params"]}}));
  }
  return dimension;
}

Value semantic_model_of(const Value& properties, const Node& model, const Value& settings) {
  List entities;
  List dimensions;
  for (const auto& [name, column] : model.columns.entries()) {
    if (column["entity"].truthy()) entities.push_back(as_element(column["entity"], column));
    if (column["dimension"].truthy()) dimensions.push_back(as_dimension(column["dimension"], column));
  }
  for (const Value& role : properties["derived_semantics"]["entities"].items())
    entities.push_back(as_element(role, {}));
  for (const Value& role : properties["derived_semantics"]["dimensions"].items())
    dimensions.push_back(as_dimension(role, {}));
  Dict config;
  if (settings["config"].truthy()) config.set("meta", settings["config"]["meta"]);
  if (settings["group"].truthy()) config.set("group", settings["group"]);
  return Value::dict({{"name", settings["name"].string_or(model.name)},
                      {"model", cat("ref('", model.name, "')")},
                      {"config", std::move(config)},
                      {"description", properties["description"]},
                      {"defaults", Value::dict({{"agg_time_dimension", properties["agg_time_dimension"]}})},
                      {"entities", Value::list(std::move(entities))},
                      {"dimensions", Value::list(std::move(dimensions))},
                      {"primary_entity", properties["primary_entity"]}});
}

Value metric_of_measure(const Value& measure, const Node& model) {
  const Value& name = measure["name"];
  return Value::dict({
      {"name", name},
      {"label", measure["label"]},
      {"description", measure["description"].string_or("Metric created from measure " + name.str())},
      {"type_params", Value::dict({{"measure", name}, {"expr", measure["expr"].string_or(name.str())}})},
      {"config", Value::dict({{"enabled", model.enabled()}, {"meta", model.config["meta"]}})},
  });
}

}  // namespace

void add_semantic_model(Loading& loading, const Entry& entry, const Value& written,
                        std::vector<Draft>& made) {
  const YamlPlace place = entry.place();
  const Value model = Shape::named("semantic_model").conform(written, place);
  Draft draft = entry.declare(loading, ResourceType::kSemanticModel, model["name"].as_string());
  Node& node = draft.node;
  settle_declared_config(loading, node, model["config"], place);
  node.details =
      Value::dict({{"node_relation", Value()}, {"metadata", Value()}, {"group", node.config["group"]}});
  for (const std::string_view key :
       {"model", "label", "defaults", "entities", "measures", "dimensions", "primary_entity"}) {
    node.details.as_dict().set(key, model[key]);
  }
  describe(loading, node, model["description"], place);
  add_dependency(loading, node, model["model"].as_string(), place / "model");
  node.macros.clear();

  for (const Value& measure : model["measures"].items()) {
    if (measure["create_metric"].truthy())
      made.push_back(make_metric(loading, entry, metric_of_measure(measure, node), place));
    measure.as_dict().set("create_metric", false);
  }
  for (const std::string_view kind : {"entities", "measures", "dimensions"}) {
    for (const Value& element : model[kind].items()) {
      element.as_dict().set("config", meta_config(merged(node.config["meta"], element["config"]["meta"])));
      if (!element["description"].is_string() || !node.enabled()) continue;
      element.as_dict().set("description", render_description(loading, element["description"].as_string(),
                                                              node.package_name, place / kind));
    }
  }
  made.push_back(std::move(draft));
}

void add_model_semantics(Loading& loading, const Entry& entry, const Value& properties, const Node& model,
                         std::vector<Draft>& made) {
  const Value& written = properties["semantic_model"];
  if (!written.is_dict() && !written.truthy()) return;
  const Value settings =
      Shape::named("semantic_model_switch")
          .conform(written.is_dict() ? written : Value::dict(), entry.place() / "semantic_model");
  if (!settings["enabled"].truthy()) return;
  const Value semantic_model = semantic_model_of(properties, model, settings);
  add_semantic_model(loading, entry, semantic_model, made);
  const std::span<const Value> metrics = properties["metrics"].items();
  for (size_t i = 0; i < metrics.size(); ++i) {
    made.push_back(make_metric(loading, entry, metrics[i], entry.place() / "metrics" / i, semantic_model));
  }
}

}  // namespace plait
