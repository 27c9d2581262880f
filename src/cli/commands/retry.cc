#include <algorithm>

#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "cli/commands/run_nodes.h"

namespace plait {
namespace {

struct Retryable {
  std::string_view which;
  std::string_view name;
  Command command;
};

constexpr Retryable kRetryable[] = {
    {"build", "build", Command::kBuild},
    {"run", "run", Command::kRun},
    {"test", "test", Command::kTest},
    {"seed", "seed", Command::kSeed},
    {"snapshot", "snapshot", Command::kSnapshot},
    {"compile", "compile", Command::kCompile},
    {"clone", "clone", Command::kClone},
    {"generate", "docs generate", Command::kDocsGenerate},
    {"run-operation", "run-operation", Command::kRunOperation},
};

// These say where things are on this machine, or how to treat this attempt.
constexpr std::string_view kNeverCarriedOver[] = {"log_path",    "profiles_dir", "project_dir",
                                                  "target_path", "warn_error",   "show"};

Arguments merge_arguments(const Arguments& current, const Value& earlier, const Retryable& retried) {
  Arguments merged{
      .command = find_command(retried.name), .which = std::string(retried.which), .line = current.line};
  for (const FlagSpec* flag : merged.command->all_flags()) {
    const std::string_view name = flag->name();
    Value value = current.given[name];
    // On `retry`, --state is where the results are.
    if ((value.is_none() || name == "state") && std::ranges::count(kNeverCarriedOver, name) == 0) {
      value = earlier[name];
      if (flag->type == FlagType::kYaml && contains(value.repr(), "*****")) {
        refuse_usage(cat("The last command's ", flag->spelling(), " held a secret, which was not recorded."));
      }
    }
    if (name == "warn_error_options" && current.given["warn_error"].truthy()) continue;
    merged.given.set(name, name == "sample" && value.is_dict() ? Value(to_json(value)) : value);
  }
  return merged;
}

bool is_unfinished(const Value& result, bool warnings_count) {
  const std::string status = result["status"].str();
  return includes({"error", "fail", "skipped", "runtime error", "partial success"}, status) ||
         (warnings_count && status == "warn");
}

}  // namespace

bool retry_last_command(CommandCall& call) {
  const Project& project = call.project();
  const Flags& flags = call.flags();
  // A $DBT_STATE that is there for deferring must not stand in for this project's own last run.
  const Value& state = call.arguments().given["state"];
  std::string folder = state.is_none() ? project.target_path : join_path(project.root, state.str());
  Value last = read_last_results(folder);
  if (last.is_none() && flags.on("state"))
    last = read_last_results(join_path(project.root, flags.text("state")));
  if (last.is_none()) throw Error(ErrorKind::kRuntime, cat("Could not find previous run in ", folder, "."));
  const std::string which = last["args"]["plait_command"].string_or(last["args"]["which"].string_or());
  const auto* retried = std::ranges::find(kRetryable, which, &Retryable::which);
  if (retried == std::end(kRetryable)) {
    throw Error(ErrorKind::kRuntime,
                cat("The last command was '", which, "', which cannot be retried.",
                    which == "apply" ? " Apply again: it builds only what is missing." : ""));
  }
  call.replace_arguments(merge_arguments(call.arguments(), last["args"], *retried));

  RunRequest request = make_run_request(call, retried->command);
  bool any_unfinished = false;
  for (const Value& result : last["results"].items()) {
    if (!is_unfinished(result, flags.on("warn_error"))) continue;
    any_unfinished = true;
    const Node* node = call.snapshot().manifest.find(result["unique_id"].str());
    if (node == nullptr || !node->enabled() || node->type == ResourceType::kOperation) continue;
    request.selected.push_back(node->id);
    if (result["batch_results"]["successful"].truthy() && result["batch_results"]["failed"].truthy()) {
      request.earlier_batches.push_back({node->id, parse_batches(result["batch_results"])});
    }
  }
  if (request.command == Command::kRunOperation && !any_unfinished) {
    call.reporter().warn(make_warning("NothingToDo", "Nothing to do: the last operation succeeded."));
    return true;
  }
  std::ranges::sort(request.selected);
  return execute_request(call, std::move(request));
}

}  // namespace plait
