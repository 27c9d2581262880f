#include <algorithm>

#include "load/properties/semantic_layer.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

Value pick(const Value& record, std::initializer_list<std::string_view> keys) {
  Dict picked;
  for (const std::string_view key : keys) picked.set(key, record[key]);
  return picked;
}

Value aggregation_of(const Value& flat, const Value& owner, const YamlPlace& place) {
  if (owner.is_none()) place.fail("A simple metric belongs under the model that holds its semantic model.");
  if (flat["agg"].is_none()) place.fail("A simple metric needs 'agg'.");
  const std::string percentile_type = to_lower(flat["percentile_type"].string_or());
  const Value& dimension = flat["non_additive_dimension"];
  return Value::dict({
      {"semantic_model", owner["name"]},
      {"agg", flat["agg"]},
      {"agg_params", Value::dict({{"percentile", flat["percentile"]},
                                  {"use_discrete_percentile", percentile_type == "discrete"},
                                  {"use_approximate_percentile", percentile_type == "continuous"}})},
      {"agg_time_dimension",
       (flat["agg_time_dimension"].truthy() ? flat : owner["defaults"])["agg_time_dimension"]},
      {"non_additive_dimension", dimension.is_none()
                                     ? Value()
                                     : Value::dict({{"name", dimension["name"]},
                                                    {"window_choice", dimension["window_agg"]},
                                                    {"window_groupings", dimension["group_by"]}})},
  });
}

// The newer spelling has no `type_params`, and lists them beside the name.
Value with_type_params(const Value& written, const Value& owner, const YamlPlace& place) {
  if (written.entries().contains("type_params")) return written;
  const Value flat = Shape::named("flat_metric").conform(written, place);
  Dict parameters = pick(flat, {"numerator", "denominator", "expr", "join_to_timespine"}).entries();
  parameters.set("metrics", flat["input_metrics"]);
  parameters.set("is_private", flat["hidden"]);
  const std::string type = to_lower(flat["type"].as_string());
  if (type == "simple") {
    parameters.set("metric_aggregation_params", aggregation_of(flat, owner, place));
  } else if (type == "conversion") {
    parameters.set("conversion_type_params", pick(flat, {"entity", "base_metric", "conversion_metric",
                                                         "calculation", "window", "constant_properties"}));
  } else if (type == "cumulative") {
    parameters.set("cumulative_type_params", merged(pick(flat, {"window", "grain_to_date", "period_agg"}),
                                                    Value::dict({{"metric", flat["input_metric"]}})));
  }
  return merged(pick(flat, {"name", "type", "label", "description", "filter", "time_granularity", "config"}),
                Value::dict({{"type_params", std::move(parameters)}}));
}

void nest_cumulative_parameters(const Value& parameters) {
  const Value& nested = parameters["cumulative_type_params"];
  Dict cumulative = (nested.is_none() ? Shape::named("cumulative_parameters").defaults() : nested).entries();
  for (const std::string_view key : {"window", "grain_to_date"}) {
    if (cumulative[key].is_none()) cumulative.set(key, parameters[key]);
  }
  parameters.as_dict().set("cumulative_type_params", std::move(cumulative));
}

Value make_export(Loading& loading, const Node& query, const Value& written, const YamlPlace& place) {
  const Value settings = merged(query.config, written["config"]);
  if (settings["export_as"].is_none())
    place.fail(cat("The export '", written["name"].str(), "' needs 'export_as'."));
  Node table = query;
  table.name = written["name"].str();
  const auto or_generated = [&](const Value& chosen, NamePart part) {
    return chosen.truthy() ? chosen : Value(generate_name(loading, part, Value(), table));
  };
  const Value& schema = settings["schema_name"].truthy() ? settings["schema_name"] : settings["schema"];
  const Value config =
      Value::dict({{"export_as", settings["export_as"]},
                   {"schema_name", or_generated(schema, NamePart::kSchema)},
                   {"alias", or_generated(settings["alias"], NamePart::kAlias)},
                   {"database", generate_name(loading, NamePart::kDatabase, settings["database"], table)}});
  return Value::dict(
      {{"name", written["name"]}, {"config", config}, {"unrendered_config", written["config"]}});
}

}  // namespace

Draft make_metric(Loading& loading, const Entry& entry, const Value& written, const YamlPlace& place,
                  const Value& owner) {
  const Value metric = Shape::named("metric").conform(with_type_params(written, owner, place), place);
  Draft draft = entry.declare(loading, ResourceType::kMetric, metric["name"].as_string());
  Node& node = draft.node;
  settle_declared_config(loading, node, metric["config"], place);
  if (metric["type"].as_string() == "cumulative") nest_cumulative_parameters(metric["type_params"]);
  node.tags = metric["tags"].strings();
  node.details =
      merged(pick(metric, {"type", "type_params", "filter", "time_granularity"}),
             Value::dict({{"label", metric["label"].string_or(node.name)},
                          {"metadata", Value()},
                          {"group", node.config["group"]},
                          {"meta", (node.config["meta"].truthy() ? node.config : metric)["meta"]}}));
  describe(loading, node, metric["description"], place);
  return draft;
}

Draft make_saved_query(Loading& loading, const Entry& entry) {
  const YamlPlace place = entry.place();
  const Value query = Shape::named("saved_query").conform(entry.rendered, place);
  Draft draft = entry.declare(loading, ResourceType::kSavedQuery, query["name"].as_string());
  Node& node = draft.node;
  settle_declared_config(loading, node, query["config"], place);
  node.tags = query["tags"].strings();
  for (const std::string& tag : node.config["tags"].strings()) add_once(node.tags, tag);
  std::ranges::sort(node.tags);
  for (const std::string& name : query["query_params"]["metrics"].strings()) node.metrics.push_back({name});
  List exports;
  for (const Value& written : query["exports"].items()) {
    exports.push_back(make_export(loading, node, written, place / "exports" / exports.size()));
  }
  node.details = Value::dict({{"query_params", query["query_params"]},
                              {"exports", Value::list(std::move(exports))},
                              {"label", query["label"]},
                              {"metadata", Value()},
                              {"group", node.config["group"]}});
  describe(loading, node, query["description"], place);
  return draft;
}

}  // namespace plait
