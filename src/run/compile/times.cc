#include "run/compile/times.h"

#include "context/sqlmesh/macro_scope.h"
#include "context/sqlmesh/render.h"
#include "intervals/timetable.h"
#include "value/temporal.h"

namespace plait {

void set_times(NodeContext& context, Window window, Instant execution, const Value& facts) {
  Dict shown = facts.entries();
  shown.set("start", make_utc_datetime(window.start));
  shown.set("end", make_utc_datetime(window.end));
  context.set(kWindowName, std::move(shown));
  context.set(kExecutionTimeName, make_utc_datetime(execution));
}

void set_default_times(NodeContext& context, const Invocation& run, const Node& node) {
  if (!is_sqlmesh_node(node) && !node.config["time_column"].truthy()) return;
  const Instant now = execution_time_of(run.configuration);
  const Node* audited = run.manifest.find(node.config["sqlmesh"]["audited"].string_or());
  const Node& model = audited != nullptr ? *audited : node;
  if (!loads_by_interval(run.manifest, model)) return set_times(context, {0, now}, now);
  const RangeSet& loaded = run.loaded[model.id];
  const RangeSet ranges =
      loaded.empty() ? whole_history(timetable_of(run.manifest, model, now), now) : loaded;
  set_times(context, ranges.empty() ? Window{now, now} : ranges.hull(), now,
            Value::dict({{"is_loaded", !loaded.empty()}}));
}

}  // namespace plait
