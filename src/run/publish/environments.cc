#include "run/publish/environments.h"

#include <algorithm>

#include "run/publish/publication.h"
#include "run/publish/sweep.h"

namespace plait {
namespace {

const Environment& require_environment(const State& state, std::string_view name) {
  if (const auto found = state.environments.find(name); found != state.environments.end())
    return found->second;
  Strings names;
  for (const auto& entry : state.environments) names.push_back(entry.first);
  throw Error(ErrorKind::kRuntime, cat("Nothing has been applied to ", describe_environment(name), '.',
                                       name.empty() ? "" : did_you_mean(name, names)));
}

// Environments' views aside, which follow a table wherever it goes.
void keep_those_in_use(const Site& site, std::vector<Leftover>& leftovers) {
  StringSet going;
  for (const auto& [name, environment] : site.state.environments) {
    for (const auto& [key, view] : environment.views)
      going.insert(site.storage->place(schema_in(name, view.place.schema), view.place.name).key);
  }
  std::vector<std::vector<Place>> readers;
  for (const Leftover& leftover : leftovers) {
    if (leftover.kept_because.empty()) going.insert(leftover.place.key);
    readers.push_back(site.storage->readers(leftover.place));
  }
  for (bool again = true; std::exchange(again, false);) {
    for (size_t i = 0; i < leftovers.size(); ++i) {
      const auto stays = std::ranges::find_if(readers[i], [&](const Place& reader) {
        return !going.contains(reader.key) && !site.state.schemas.contains(reader.schema);
      });
      if (stays == readers[i].end() || going.erase(leftovers[i].place.key) == 0) continue;
      leftovers[i].kept_because = site.storage->sql(*stays) + " needs it";
      again = true;
    }
  }
}

}  // namespace

Rollback plan_rollback(const Site& site, std::string_view environment, bool keeps_snapshots) {
  const State& state = site.state;
  const std::vector<Publication>& history = require_environment(state, environment).history;
  if (history.size() < 2) {
    throw Error(ErrorKind::kRuntime, cat("No earlier publication of ", describe_environment(environment),
                                         " is kept, so there is nothing to roll back to."));
  }
  Rollback rollback{.from = history.back().number, .to = history[history.size() - 2]};
  const auto name_of = [&](const NodeVersion& version) {
    return site.storage->sql(schema_in(environment, version.place.schema), version.place.name);
  };
  for (const auto& [key, id] : history.back().entries) {
    if (keeps_snapshots && state.versions.at(id).node.starts_with("snapshot.")) rollback.to.entries[key] = id;
  }
  for (const Publication wanted = rollback.to; const auto& [key, id] : wanted.entries) {
    const NodeVersion& earlier = state.versions.at(id);
    const NodeVersion* current = state.current(environment, key);
    if (&earlier == current || earlier.form == Form::kNone) continue;
    (earlier.lost ? rollback.unrestorable : rollback.restored).push_back(name_of(earlier));
    if (!earlier.lost) continue;
    rollback.to.entries.erase(key);
    if (current != nullptr) rollback.to.entries[key] = current->id;
  }
  for (const auto& [key, id] : history.back().entries) {
    const NodeVersion& current = state.versions.at(id);
    if (current.form == Form::kNone) continue;
    // Its rows are not plait's to take away.
    if (current.adopted && current.accumulates) rollback.to.entries.try_emplace(key, id);
    const auto earlier = rollback.to.entries.find(key);
    if (earlier == rollback.to.entries.end()) rollback.removed.push_back(name_of(current));
    if (current.accumulates && (earlier == rollback.to.entries.end() || earlier->second != id))
      rollback.set_aside.push_back(name_of(current));
  }
  return rollback;
}

void roll_back(Site& site, std::string_view environment, const Rollback& rollback) {
  Environment& undone = site.state.environments.find(environment)->second;
  for (const auto& [key, id] : undone.history.back().entries) undone.spare.insert(id);
  undone.history.pop_back();
  undone.history.back() = rollback.to;
  publish(site, environment);
  sweep(site);
}

std::vector<EnvironmentSummary> list_environments(const State& state) {
  std::vector<EnvironmentSummary> summaries;
  for (const auto& [name, environment] : state.environments) {
    if (environment.history.empty()) continue;
    const Publication& current = environment.history.back();
    EnvironmentSummary& summary = summaries.emplace_back(
        EnvironmentSummary{name, current.number, current.time, 0, 0, environment.history.size() - 1});
    for (const auto& [key, id] : current.entries) {
      const NodeVersion& version = state.versions.at(id);
      if (version.form != Form::kNone) ++summary.relations;
      if (version.live) ++summary.shared;
    }
  }
  return summaries;
}

void drop_environment(Site& site, const std::string& name) {
  std::set<std::string> schemas;
  for (const auto& [key, view] : require_environment(site.state, name).views)
    schemas.insert(schema_in(name, view.place.schema));
  Environment& environment = site.state.environments.at(name);
  environment.history.clear();
  environment.spare.clear();
  publish(site, name, [&] { site.state.environments.erase(name); });
  // One that holds anything else stays.
  for (const std::string& schema : schemas)
    site.session.attempt([&] { site.storage->run({"drop schema " + site.storage->schema_sql(schema)}); });
  sweep(site);
}

std::vector<Leftover> find_leftovers(const Site& site) {
  StringSet owned;
  StringSet sources;
  for (const Node& node : site.services.manifest().nodes) {
    if (owns_relation(node)) owned.insert(site.place_of(node).key);
    if (node.type == ResourceType::kSource) sources.insert(site.place_of(node).key);
  }
  StringSet disabled;
  for (const Node& node : site.services.manifest().disabled) disabled.insert(node.unique_id);
  std::vector<Leftover> leftovers;
  for (const auto& [key, id] : site.state.publication(kProduction).entries) {
    const NodeVersion& version = site.state.versions.at(id);
    if (owned.contains(key) || version.form == Form::kNone || version.form == Form::kRoutine) continue;
    leftovers.push_back({version.place, version.adopted         ? "something other than `apply` wrote it"
                                        : version.accumulates   ? "it has gathered rows over time"
                                        : sources.contains(key) ? "it is a source"
                                        : disabled.contains(version.node) ? "its model is only disabled"
                                                                          : ""});
  }
  keep_those_in_use(site, leftovers);
  return leftovers;
}

size_t clean_environments(Site& site, const std::vector<Leftover>& leftovers) {
  if (site.state.environments.empty() && site.state.schemas.empty()) return 0;
  for (auto& [name, environment] : site.state.environments) environment.spare.clear();
  for (const Leftover& leftover : leftovers) {
    if (leftover.kept_because.empty())
      site.state.environments.at("").history.back().entries.erase(leftover.place.key);
  }
  publish(site, kProduction);
  return sweep(site);
}

}  // namespace plait
