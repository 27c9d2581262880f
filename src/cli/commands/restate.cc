#include <algorithm>

#include "cli/command_call.h"
#include "cli/commands/apply.h"
#include "cli/commands/commands.h"
#include "cli/commands/plan.h"
#include "cli/commands/run_nodes.h"
#include "intervals/timetable.h"
#include "run/publish/site.h"

namespace plait {
namespace {

Window read_window(const Flags& flags) {
  const std::optional<Instant> start = flags.time("start");
  const Instant end = flags.time("end").value_or(flags.time("execution_time").value_or(now()));
  if (!start || !flags["select"].truthy())
    throw Error(ErrorKind::kUsage, "restate needs --select and --start.");
  if (*start >= end) throw Error(ErrorKind::kUsage, "--end is not included, so it must come after --start.");
  return {*start, end};
}

// Why its rows stay as they are, or empty.
std::string find_obstacle(const Manifest& manifest, const Node& node, Instant now) {
  if (loads_by_interval(manifest, node))
    return timetable_of(manifest, node, now).may_be_restated ? "" : "it has disable_restatement";
  if (node.type == ResourceType::kSnapshot) return "a snapshot's history cannot be computed again";
  return node.materialized() == "incremental"
             ? "it does not load by interval; only --full-refresh recomputes it"
             : "";
}

// With the tests of each.
std::vector<NodeId> with_descendants(const Manifest& manifest, std::vector<NodeId> pending) {
  std::vector<bool> reached(manifest.nodes.size());
  while (!pending.empty()) {
    const Node& node = manifest.nodes[pending.back()];
    pending.pop_back();
    if (!reached[node.id]) pending.insert(pending.end(), node.children.begin(), node.children.end());
    reached[node.id] = true;
  }
  std::vector<NodeId> ids;
  for (const Node& node : manifest.nodes) {
    if (reached[node.id] && node.type <= ResourceType::kTest && node.enabled()) ids.push_back(node.id);
  }
  return ids;
}

}  // namespace

bool restate_range(CommandCall& call) {
  const Window window = read_window(call.flags());
  pose_as_build(call);
  const ApplyRequest request{chosen_environment(call),
                             Restatement{call.select([](const Node& node) {
                                           return node.is_refable() || node.type == ResourceType::kSource;
                                         }),
                                         window}};
  const std::vector<NodeId>& named = request.restatement->nodes;
  if (named.empty())
    throw Error(
        ErrorKind::kRuntime,
        "The selection has no model or source to restate. A source is selected as source:NAME.TABLE.");

  const Snapshot& snapshot = call.snapshot();
  const Instant now = execution_time_of(snapshot.configuration);
  RunRequest run = make_run_request(call, Command::kBuild);
  run.selected = with_descendants(snapshot.manifest, named);
  for (const NodeId id : run.selected) {
    const Node& node = snapshot.manifest.nodes[id];
    const std::string obstacle = find_obstacle(snapshot.manifest, node, now);
    if (!obstacle.empty() && std::ranges::count(named, id) > 0)
      throw Error(ErrorKind::kRuntime, cat('\'', node.name, "' cannot be restated: ", obstacle, '.'),
                  node.location);
    if (!obstacle.empty()) {
      call.log().note(cat('\'', node.name, "' keeps its rows: ", obstacle, '.'));
    } else if (loads_by_interval(snapshot.manifest, node) &&
               !timetable_of(snapshot.manifest, node, now).restates_in_part) {
      call.log().note(cat('\'', node.name, "' has no time column, so its whole history is loaded anew."));
    }
  }
  if (!call.flags().on("yes")) show_plan(call, run, request);
  if (request.environment.empty())
    require_consent(call, "Recompute this range, test it and publish it to production?");
  return execute_apply(call, std::move(run), request);
}

}  // namespace plait
