#include "cli/commands/plan.h"

#include <algorithm>

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/apply.h"
#include "cli/commands/node_types.h"
#include "cli/commands/run_nodes.h"
#include "cli/output/plan_text.h"
#include "value/json.h"

namespace plait {

void show_plan(CommandCall& call, const RunRequest& run, const ApplyRequest& request) {
  Snapshot& snapshot = call.snapshot();
  const auto is_python = [&](NodeId id) { return snapshot.manifest.nodes[id].is_python; };
  if (std::ranges::any_of(run.selected, is_python)) snapshot.adapter->expect_python_models();
  call.log().note(plan_text(preview_apply(*call.snapshot().services, run, request), call.log(), false));
}

bool plan_changes(CommandCall& call) {
  pose_as_build(call);
  const ApplyRequest request{chosen_environment(call)};
  RunRequest run = make_run_request(call, Command::kBuild);
  run.selected = call.select(nodes_to_run(Command::kBuild, call.flags()));
  const Preview preview = preview_apply(*call.snapshot().services, run, request);
  print_result(call, call.flags().text("output") == "json"
                         ? to_json(plan_value(preview), {.ascii_only = false})
                         : plan_text(preview, call.log(), call.flags().on("verbose")));
  return true;
}

}  // namespace plait
