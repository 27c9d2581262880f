#include "cli/commands/apply.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/commands.h"
#include "cli/commands/node_types.h"
#include "cli/commands/plan.h"
#include "cli/commands/run_nodes.h"
#include "cli/output/console.h"
#include "run/publish/site.h"
#include "value/json.h"

namespace plait {
namespace {

void report(CommandCall& call, const ApplyRequest& request, const ApplyOutcome& outcome) {
  const std::string where = describe_environment(request.environment);
  if (!outcome.published) {
    call.log().note(cat("Nothing was published, and ", where, " is as it was."), Level::kError);
    for (const std::string& line : outcome.advice) call.log().note(line);
  } else if (outcome.changed) {
    call.log().note(cat("Published to ", where, ", as number ", outcome.publication, ": ",
                        outcome.built.size(), " built, ", outcome.reused.size(), " reused."));
  } else if (outcome.presented == 0) {
    call.log().note(cat("Nothing to publish: ", where, " is up to date."));
  }
  if (outcome.presented > 0)
    call.log().note(
        cat("Brought the grants and comments of ", plural(outcome.presented, "relation"), " up to date."));
  if (call.flags().text("output") != "json") return;
  const std::string& name = request.environment;
  print_result(call, to_json(Value::dict({{"environment", name.empty() ? Value() : name},
                                          {"published", outcome.published},
                                          {"publication", outcome.published ? outcome.publication : Value()},
                                          {"build", outcome.built},
                                          {"reuse", outcome.reused}})));
}

}  // namespace

void pose_as_build(CommandCall& call) {
  call.flags().set("plait_command", call.flags()["which"]);
  call.flags().set("which", "build");
}

std::string chosen_environment(CommandCall& call) {
  const std::string name = call.flags().text("environment");
  require_environment_name(name);
  if (name.empty()) return name;
  const std::string start =
      cat('\'', name, "' names an environment here, in schemas that end in __", name, ". ");
  const auto has_the_name = [&](const Node& node) { return node.is_refable() && node.name == name; };
  if (name == "prod" || name == "production") {
    call.log().note(start + "For production, give no name.", Level::kWarn);
  } else if (std::ranges::any_of(call.snapshot().manifest.nodes, has_the_name)) {
    call.log().note(cat(start, "For the model, write --select ", name, '.'), Level::kWarn);
  }
  return name;
}

bool has_terminal() { return isatty(STDIN_FILENO) != 0; }

void require_consent(CommandCall& call, std::string_view question) {
  if (call.flags().on("yes")) return;
  if (!has_terminal())
    throw Error(ErrorKind::kRuntime,
                "Nothing was changed: there is no terminal to ask. Add --yes to go ahead.");
  call.log().flush();
  write_to_stream(STDERR_FILENO, cat(question, " [y/N] "));
  std::string answer;
  std::getline(std::cin, answer);
  if (!includes({"y", "yes"}, to_lower(trim(answer))))
    throw Error(ErrorKind::kRuntime, "Nothing was changed.");
}

bool execute_apply(CommandCall& call, RunRequest run, const ApplyRequest& request) {
  ApplyOutcome outcome;
  const std::unique_ptr<StagedBuild> staging = make_apply(request, outcome);
  run.staging = staging.get();
  const bool succeeded = execute_request(call, std::move(run));
  report(call, request, outcome);
  return succeeded;
}

bool apply_changes(CommandCall& call) {
  pose_as_build(call);
  const ApplyRequest request{chosen_environment(call)};
  RunRequest run = make_run_request(call, Command::kBuild);
  run.selected = call.select(nodes_to_run(Command::kBuild, call.flags()));
  if (request.environment.empty() && !call.flags().on("yes")) show_plan(call, run, request);
  if (request.environment.empty()) require_consent(call, "Build, test and publish to production?");
  return execute_apply(call, std::move(run), request);
}

}  // namespace plait
