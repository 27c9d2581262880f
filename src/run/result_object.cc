#include "run/result_object.h"

#include "adapter/record.h"
#include "context/node_view.h"
#include "jinja/python/text_enum.h"
#include "run/artifacts/run_results.h"
#include "value/temporal.h"

namespace plait {
namespace {

Value make_timing_object(const Timing& timing, const Value& as_dict) {
  return make_record("TimingInfo", Value::dict({{"name", timing.name},
                                                {"started_at", make_naive_datetime(timing.started_at)},
                                                {"completed_at", make_naive_datetime(timing.completed_at)},
                                                {"to_dict", make_function("to_dict", [as_dict](const Args&) {
                                                   return as_dict.deep_copy();
                                                 })}}));
}

}  // namespace

Value make_result_object(const Invocation& run, const NodeResult& result) {
  ValueBuilder builder;
  builder.begin_dict();
  describe_result(result, builder);
  builder.field("agate_table", Value());
  builder.end_dict();
  const Value plain = builder.finish();

  const Node& node = *result.node;
  const CompiledNode* compiled = &run.compiled[node.id];
  const auto to_dict = [plain, &manifest = run.manifest, &node, compiled](const Args& /*args*/) {
    Value dict = plain.deep_copy();
    dict.as_dict().set("node", node_to_value(manifest, node, compiled, NodeShape::kManifest));
    return dict;
  };
  List timing;
  for (size_t i = 0; i < result.timing.size(); ++i) {
    timing.push_back(make_timing_object(result.timing[i], plain["timing"].items()[i]));
  }
  Dict fields = plain.entries();
  fields.set("status", jinja::text_enum(status_name(result.status),
                                        result.status == Status::kRuntimeError ? "RuntimeErr" : ""));
  fields.set("timing", Value::list(std::move(timing)));
  fields.set("node", make_node_object(run.manifest, node, compiled));
  fields.set("skipped", result.status == Status::kSkipped);
  fields.set("to_dict", make_function("to_dict", to_dict));
  return make_record("RunResult", std::move(fields));
}

}  // namespace plait
