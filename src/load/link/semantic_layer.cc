#include <algorithm>

#include "load/link/linker.h"
#include "manifest/manifest_json.h"

namespace plait {
namespace {

using enum ResourceType;

class MetricLinker {
 public:
  explicit MetricLinker(const Linker& linker) : linker_(linker), manifest_(linker.loading.manifest) {
    for (const Node& node : manifest_.nodes) {
      if (node.type != kSemanticModel) continue;
      for (const Value& measure : node.details["measures"].items())
        measures_.emplace(measure["name"].str(), node.id);
    }
  }

  // A metric's measures include those of the metrics that it is made from, so they are linked first.
  void link(Node& metric) {
    if (!visited_.insert(metric.id).second) return;
    const Value& parameters = metric.details["type_params"];
    const Value& conversion = parameters["conversion_type_params"];
    List measures;
    for (const Value* measure :
         {&parameters["measure"], &conversion["base_measure"], &conversion["conversion_measure"]}) {
      if (!measure->is_none()) add_measure(metric, *measure, measures);
    }
    List inputs{parameters["numerator"], parameters["denominator"],
                parameters["cumulative_type_params"]["metric"], conversion["base_metric"],
                conversion["conversion_metric"]};
    inputs.insert(inputs.end(), parameters["metrics"].items().begin(), parameters["metrics"].items().end());
    for (const Value& input : inputs) {
      if (!input.is_none()) add_input(metric, input["name"].str(), measures);
    }
    const Value& owner = parameters["metric_aggregation_params"]["semantic_model"];
    if (const Node* model = manifest_.find_named(kSemanticModel, {owner.string_or()}, metric.package_name)) {
      add_parent(metric, model->id);
    }
    parameters.as_dict().set("input_measures", Value::list(std::move(measures)));
  }

 private:
  static void add_parent(Node& metric, NodeId parent) {
    if (std::ranges::find(metric.parents, parent) == metric.parents.end()) metric.parents.push_back(parent);
  }

  void add_measure(Node& metric, const Value& measure, List& measures) const {
    const auto owner = measures_.find(measure["name"].as_string());
    if (owner == measures_.end()) {
      linker_.fail(metric,
                   cat("No enabled semantic model has a measure named '", measure["name"].str(), "'."));
      return;
    }
    add_parent(metric, owner->second);
    if (std::ranges::find(measures, measure) == measures.end()) measures.push_back(measure);
  }

  void add_input(Node& metric, const std::string& name, List& measures) {
    const Node* input = manifest_.find_named(kMetric, {name}, metric.package_name);
    if (input == nullptr) {
      linker_.fail(metric, cat("The metric '", metric.name, "' is made from '", name,
                               "', which is missing or disabled."));
      return;
    }
    link(manifest_.nodes[input->id]);
    add_parent(metric, input->id);
    for (const Value& measure : input->details["type_params"]["input_measures"].items()) {
      if (std::ranges::find(measures, measure) == measures.end()) measures.push_back(measure);
    }
  }

  const Linker& linker_;
  Manifest& manifest_;
  StringMap<NodeId> measures_;
  std::unordered_set<NodeId> visited_;
};

}  // namespace

void link_semantic_layer(const Linker& linker) {
  Manifest& manifest = linker.loading.manifest;
  MetricLinker metrics(linker);
  for (Node& node : manifest.nodes) {
    if (node.type == kMetric) metrics.link(node);
    if (node.type == kSemanticModel && !node.parents.empty()) {
      node.details.as_dict().set("node_relation", node_relation(manifest.nodes[node.parents.front()]));
    }
  }
}

}  // namespace plait
