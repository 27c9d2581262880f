#include "run/publish/environments.h"

#include "cli/command_call.h"
#include "cli/commands/analysis_commands.h"
#include "cli/commands/apply.h"
#include "cli/commands/commands.h"
#include "value/json.h"

namespace plait {
namespace {

Services& connect(CommandCall& call) {
  pose_as_build(call);
  Snapshot& snapshot = call.snapshot();
  snapshot.adapter->require_connection();
  return *snapshot.services;
}

bool wants_json(CommandCall& call) { return call.flags().text("output") == "json"; }

void note_each(CommandCall& call, std::string_view heading, const Strings& names,
               Level level = Level::kInfo) {
  if (!names.empty()) call.log().note(cat(heading, "\n  ", join(names, "\n  ")), level);
}

std::string describe(const EnvironmentSummary& summary) {
  return cat(summary.name.empty() ? "(production)" : summary.name, ": publication ", summary.publication,
             " of ", format_instant(summary.time).substr(0, 19), "Z, ", plural(summary.relations, "relation"),
             summary.name.empty() ? "" : cat(", ", summary.shared, " shared with production"), "; ",
             plural(summary.earlier, "rollback"), " possible");
}

}  // namespace

bool roll_back_environment(CommandCall& call) {
  const std::string environment = call.flags().text("environment");
  // An edit that does not even load is a good reason to roll back.
  pose_as_build(call);
  Snapshot& snapshot = call.snapshot_with_errors();
  snapshot.adapter->require_connection();
  Site site(*snapshot.services, Site::Access::kWriting);
  site.adopt();
  const Rollback rollback = plan_rollback(site, environment, call.flags().on("keep_snapshots"));
  note_each(call, "To be restored:", rollback.restored);
  note_each(call, "To be removed, since the earlier publication did not have them:", rollback.removed);
  note_each(call, "These lose the rows that they have gathered since (--keep-snapshots spares snapshots):",
            rollback.set_aside);
  note_each(call,
            "These cannot be restored, because something other than `apply` has overwritten the earlier "
            "rows. They stay as they are:",
            rollback.unrestorable, Level::kWarn);
  const std::string step =
      cat(describe_environment(environment), " from publication ", rollback.from, " to ", rollback.to.number);
  require_consent(call, cat("Roll back ", step, '?'));
  roll_back(site, environment, rollback);
  call.log().note(cat("Rolled back ", step, '.'));
  if (wants_json(call)) {
    print_result(call, to_json(Value::dict({{"publication", rollback.to.number},
                                            {"restored", rollback.restored},
                                            {"removed", rollback.removed},
                                            {"unrestorable", rollback.unrestorable}})));
  }
  return true;
}

bool list_all_environments(CommandCall& call) {
  const Site site(connect(call), Site::Access::kReading);
  Strings lines;
  List environments;
  for (const EnvironmentSummary& summary : list_environments(site.state)) {
    lines.push_back(describe(summary));
    environments.push_back(Value::dict({{"name", summary.name.empty() ? Value() : summary.name},
                                        {"publication", summary.publication},
                                        {"published_at", format_instant(summary.time)},
                                        {"relations", summary.relations},
                                        {"shared", summary.shared},
                                        {"rollbacks", summary.earlier}}));
  }
  Strings leftovers;
  for (const Leftover& leftover : find_leftovers(site)) {
    leftovers.push_back(site.storage->sql(leftover.place));
    lines.push_back(cat("No model owns ", leftovers.back(), " any more."));
  }
  if (lines.empty()) lines.emplace_back("Nothing has been applied to this target.");
  print_result(call, wants_json(call)
                         ? to_json(Value::dict({{"environments", Value::list(std::move(environments))},
                                                {"leftovers", leftovers}}))
                         : join(lines, "\n"));
  return true;
}

bool drop_one_environment(CommandCall& call) {
  const std::string name = call.flags().text("environment");
  if (name.empty()) throw Error(ErrorKind::kUsage, "env drop needs the name of an environment.");
  Site site(connect(call), Site::Access::kWriting);
  site.adopt();
  drop_environment(site, name);
  call.log().note(cat("Dropped ", describe_environment(name), '.'));
  return true;
}

bool clean_all_environments(CommandCall& call) {
  Site site(connect(call), Site::Access::kWriting);
  site.adopt();
  const std::vector<Leftover> leftovers = find_leftovers(site);
  Strings dropped;
  Strings kept;
  for (const auto& [place, reason] : leftovers) {
    (reason.empty() ? dropped : kept).push_back(site.storage->sql(place));
    if (!reason.empty()) call.log().note(cat("Kept ", kept.back(), ": ", reason, '.'));
  }
  if (!dropped.empty() && has_terminal())
    require_consent(call, cat("Drop from production ", join(dropped, ", "), '?'));
  const size_t hidden = clean_environments(site, leftovers);
  for (const std::string& name : dropped) call.log().note(cat("Dropped ", name, '.'));
  call.log().note(cat("Dropped ", plural(hidden, "hidden table"), '.'));
  if (wants_json(call))
    print_result(call,
                 to_json(Value::dict({{"dropped", dropped}, {"kept", kept}, {"hidden_tables", hidden}})));
  return true;
}

}  // namespace plait
