#include "adapter/session.h"
#include "base/files.h"
#include "base/path.h"
#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "cli/embedding.h"
#include "load/configuration.h"

namespace plait {
namespace {

void say(EventLog& log, std::string text) { log.emit({"DebugCmdOut", "Z047"}, std::move(text)); }

// Reports whether `step` threw.
bool check(EventLog& log, std::string_view subject, std::string_view success, std::string_view activity,
           const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& error) {
    log.emit({"DebugCmdOut", "Z047", Level::kError},
             cat(subject, " [", log.paint(Color::kRed, "ERROR"), "]\n", activity,
                 " failed for the following reason:\n", format_diagnostic(error.diagnostic())));
    return false;
  }
  say(log, cat(subject, " [", log.paint(Color::kGreen, cat("OK ", success)), "]"));
  return true;
}

void try_connection(CommandCall& call, const Profile& profile) {
  const std::unique_ptr<Adapter> adapter =
      make_adapter({.type = profile.adapter_type,
                    .output = profile.output,
                    .project_root = call.load_options().flags["project_dir"].string_or()});
  adapter->require_connection();
  adapter->set_listener(&call.reporter());
  say(call.log(), "Connection:");
  const Value target = adapter->target();
  for (const auto& [key, value] : target.entries()) {
    // Nested settings may hold keys that plait does not know to be secret.
    if (!value.is_none() && !value.is_dict() && !value.is_list())
      say(call.log(), cat("  ", key.str(), ": ", value.str()));
  }
  Session(*adapter, "debug").execute("select 1 as id");
}

}  // namespace

bool debug_setup(CommandCall& call) {
  EventLog& log = call.log();
  const LoadOptions options = call.load_options();
  if (call.flags().on("config_dir")) {
    say(log, "profiles.yml is in " + read_profile(options, call.reporter()).folder);
    return true;
  }
  if (!options.project_dir.empty() && !is_folder(options.project_dir))
    refuse_usage(cat("Invalid value for '--project-dir': Path '", options.project_dir, "' does not exist."));
  size_t failures = 0;
  if (call.flags().on("connection")) {
    say(log, "Skipping steps before connection verification");
  } else if (!check(log, "dbt_project.yml file", "found and valid", "Project loading", [&] {
               say(log, "Using dbt_project.yml file at " + join_path(call.project().root, "dbt_project.yml"));
             })) {
    ++failures;
  }
  Profile profile;
  const bool has_profile = check(log, "profiles.yml file", "found and valid", "Profile loading", [&] {
    profile = read_profile(options, call.reporter());
    say(log, cat("Using profiles.yml file at ", join_path(profile.folder, "profiles.yml"), " (profile ",
                 profile.name, ", target ", profile.target_name, ")"));
  });
  if (!has_profile || !check(log, "Connection test:", "connection ok", "Connecting",
                             [&] { try_connection(call, profile); })) {
    ++failures;
  }
  log.emit({"DebugCmdResult", "Z048"}, failures == 0
                                           ? log.paint(Color::kGreen, "All checks passed!")
                                           : log.paint(Color::kRed, plural(failures, "check") + " failed."));
  hand_over_verdict(failures == 0);
  return failures == 0;
}

}  // namespace plait
