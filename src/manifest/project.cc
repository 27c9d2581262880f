#include "manifest/project.h"

#include <algorithm>
#include <array>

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
  static constexpr std::array<std::string_view, 11> kOnByDefault{
      "require_all_warnings_handled_by_warn_error",
      "require_batched_execution_for_custom_microbatch_strategy",
      "require_explicit_package_overrides_for_builtin_materializations",
      "require_generic_test_arguments_property",
      "require_nested_cumulative_type_params",
      "require_resource_names_without_spaces",
      "require_yaml_configuration_for_mf_time_spines",
      "skip_nodes_if_on_run_start_fails",
      "source_freshness_run_project_hooks",
      "state_modified_compare_more_unrendered_values",
      "validate_macro_args",
  };
  const Value& chosen = root().settings["flags"][flag];
  return chosen.is_none() ? std::ranges::binary_search(kOnByDefault, flag) : chosen.truthy();
}

}  // namespace plait
