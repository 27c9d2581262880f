#include "manifest/project.h"

#include <algorithm>

#include "manifest/behavior_flags.h"

namespace plait {

Strings Project::source_paths() const {
  Strings folders;
  for (const Strings* paths : {&model_paths, &seed_paths, &snapshot_paths, &analysis_paths, &macro_paths,
                               &test_paths, &function_paths}) {
    for (const std::string& path : *paths) add_once(folders, path.substr(0, path.find_last_not_of('/') + 1));
  }
  return folders;
}

const Project* Configuration::find_project(std::string_view name) const {
  const auto found = std::ranges::find(projects, name, &Project::name);
  return found == projects.end() ? nullptr : &*found;
}

bool Configuration::behavior(std::string_view flag) const {
  const Value& chosen = root().settings["flags"][flag];
  if (!chosen.is_none()) return chosen.truthy();
  const auto* known = std::ranges::find(kBehaviorFlags, flag, &ProjectFlag::name);
  return known != std::end(kBehaviorFlags) && known->is_on;
}

}  // namespace plait
