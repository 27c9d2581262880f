#include "run/result_object.h"

#include <array>

#include "run/artifacts/run_results.h"
#include "value/temporal.h"

namespace plait {
namespace {

// One of dbt's dataclasses: it has attributes and to_dict(), and is no mapping. Both are made on first use.
class Record final : public WithMethods<Record> {
 public:
  using Maker = std::function<Value()>;

  // `make_attributes` gives those that to_dict() lacks or has in another form.
  Record(std::string_view type, Maker make_dict, Maker make_attributes)
      : type_(type), make_dict_(std::move(make_dict)), make_attributes_(std::move(make_attributes)) {}

  static std::span<const Method<Record>> methods() {
    static constexpr std::array<Method<Record>, 1> kMethods = {
        {{"to_dict", [](Record& self, const Args& /*args*/) { return self.make_dict_(); }}}};
    return kMethods;
  }

  std::string_view type_name() const override { return type_; }
  std::string repr() const override { return cat(type_, '(', make_dict_().repr(), ')'); }

  std::optional<Value> attribute(std::string_view name) override {
    if (attributes_.is_none()) attributes_ = make_attributes_();
    if (const Value* found = attributes_.entries().find(name)) return *found;
    if (fields_.is_none()) fields_ = make_dict_();
    const Value* found = fields_.entries().find(name);
    return found == nullptr ? std::nullopt : std::optional(*found);
  }

 private:
  std::string_view type_;
  Maker make_dict_;
  Maker make_attributes_;
  Value fields_;
  Value attributes_;
};

Value node_dict(const Invocation& run, const Node& node) {
  const CompiledNode& compiled = run.compiled[node.id];
  Value dict = node_to_value(run.manifest, node, &compiled, NodeShape::kManifest);
  if (node.type == ResourceType::kUnitTest) dict.as_dict().set("compiled_code", compiled.code);
  return dict;
}

Value make_node_object(const Invocation& run, const Node& node) {
  const auto make_attributes = [&run, &node] {
    return Value::dict({{"unique_id", node.unique_id},
                        {"resource_type", resource_type_name(node.type)},
                        {"identifier", node.alias},
                        {"is_relational", run.builds_relation(node)},
                        {"is_refable", node.is_refable()},
                        {"is_ephemeral", node.is_ephemeral()},
                        {"is_ephemeral_model", node.is_ephemeral()}});
  };
  return make_object<Record>("Node", [&run, &node] { return node_dict(run, node); }, make_attributes);
}

Value make_timing_object(const Timing& timing) {
  const auto make_dict = [timing] {
    return Value::dict({{"name", timing.name},
                        {"started_at", format_instant(timing.started_at)},
                        {"completed_at", format_instant(timing.completed_at)}});
  };
  const auto make_attributes = [timing] {
    return Value::dict({{"started_at", make_naive_datetime(timing.started_at)},
                        {"completed_at", make_naive_datetime(timing.completed_at)}});
  };
  return make_object<Record>("TimingInfo", make_dict, make_attributes);
}

}  // namespace

Value make_result_object(const Invocation& run, const NodeResult& result) {
  const auto make_dict = [&run, result] {
    ValueBuilder builder;
    builder.begin_dict();
    describe_result(result, builder);
    builder.end_dict();
    Value dict = builder.finish();
    dict.as_dict().set("node", node_dict(run, *result.node));
    dict.as_dict().set("agate_table", Value());
    return dict;
  };
  const auto make_attributes = [&run, result] {
    List timing;
    for (const Timing& phase : result.timing) timing.push_back(make_timing_object(phase));
    return Value::dict({{"node", make_node_object(run, *result.node)},
                        {"status", status_name(result.status)},
                        {"timing", Value::list(std::move(timing))},
                        {"skipped", result.status == Status::kSkipped}});
  };
  return make_object<Record>("RunResult", make_dict, make_attributes);
}

}  // namespace plait
