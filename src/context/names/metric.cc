// What metric() gives when a node runs.

#include "context/names/names.h"
#include "context/node_view.h"

namespace plait {
namespace {

bool is_derived(const Node& metric) {
  const std::string type = metric.details["type"].string_or();
  return type == "derived" || type == "ratio";
}

class MetricReference final : public WithMethods<MetricReference> {
 public:
  MetricReference(const Manifest& manifest, const Node& metric) : manifest_(manifest), metric_(metric) {}

  static std::span<const Method<MetricReference>> methods() {
    static constexpr Method<MetricReference> kMethods[] = {
        {"full_metric_dependency",
         [](MetricReference& self, const Args&) { return self.names([](const Node&) { return true; }); }},
        {"base_metric_dependency",
         [](MetricReference& self, const Args&) {
           return self.names([](const Node& metric) { return !is_derived(metric); });
         }},
        {"derived_metric_dependency",
         [](MetricReference& self, const Args&) { return self.names(is_derived); }},
        {"derived_metric_dependency_depth",
         [](MetricReference& self, const Args&) {
           List depths;
           self.visit(self.metric_, 1, [&](const Node& metric, int depth) {
             if (is_derived(metric)) depths.push_back(Value::dict({{metric.name, depth}}));
           });
           return Value::list(std::move(depths));
         }},
    };
    return kMethods;
  }

  std::string_view type_name() const override { return "ResolvedMetricReference"; }
  std::string str() const override { return metric_.name; }
  std::optional<Value> attribute(std::string_view name) override {
    if (name == "node") return make_node_object(manifest_, metric_, nullptr);
    return node_field(manifest_, metric_, nullptr, NodeShape::kManifest,
                      name == "metric_name" ? "name" : name);
  }

 private:
  void visit(const Node& metric, int depth, const std::function<void(const Node&, int)>& visitor) const {
    visitor(metric, depth);
    for (const NodeId parent : metric.parents) {
      if (manifest_.nodes[parent].type == ResourceType::kMetric)
        visit(manifest_.nodes[parent], depth + 1, visitor);
    }
  }

  Value names(bool (*wanted)(const Node&)) const {
    Strings found;
    visit(metric_, 1, [&](const Node& metric, int /*depth*/) {
      if (wanted(metric)) add_once(found, metric.name);
    });
    return found;
  }

  const Manifest& manifest_;
  const Node& metric_;
};

}  // namespace

Value make_metric_reference(const Manifest& manifest, const Node& metric) {
  return make_object<MetricReference>(manifest, metric);
}

}  // namespace plait
