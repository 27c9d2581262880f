#include "local/inference.h"

#include "analysis/nodes/analyze_node.h"
#include "base/interrupt.h"
#include "base/parallel.h"

namespace plait::local {

std::unique_ptr<Scope> infer_schemas(const Configuration& configuration, const Manifest& manifest,
                                     const std::vector<NodeId>& wanted, const SourceColumns& local_columns) {
  auto scope =
      std::make_unique<Scope>(configuration, manifest, wanted, AnalysisOptions{.may_connect = false});
  scope->reader.do_without_warehouse();
  scope->sources.load(scope->order.sources);
  for (const std::vector<NodeId>& wave : scope->order.waves) {
    parallel_for(wave.size(), [&](size_t i) {
      throw_if_interrupted();
      scope->nodes[wave[i]] = analyze_node(*scope, manifest.nodes[wave[i]]);
    });
    for (const NodeId id : wave) {
      NodeAnalysis& analysis = scope->nodes[id];
      if (manifest.nodes[id].type != ResourceType::kSource) continue;
      analysis.schema = local_columns(manifest.nodes[id], analysis.schema).value_or(analysis.schema);
      analysis.origins.resize(analysis.schema.columns.size());
    }
  }
  return scope;
}

}  // namespace plait::local
