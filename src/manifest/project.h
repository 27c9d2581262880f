#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/source.h"
#include "base/text.h"
#include "value/value.h"

namespace plait {

// One dbt_project.yml: the root project's or an installed package's.
struct Project {
  std::string name;
  std::string root;          // Absolute.
  std::string shown_prefix;  // From the root project to this one: "" or "dbt_packages/dbt_utils".
  SourceRef file;
  Value settings;    // Rendered, except for vars, hooks and the query comment, as in dbt.
  Value unrendered;  // As written.

  Strings model_paths;
  Strings seed_paths;
  Strings snapshot_paths;
  Strings test_paths;
  Strings analysis_paths;
  Strings macro_paths;
  Strings docs_paths;
  Strings function_paths;
  std::string target_path;  // Absolute, like the next two, with the command line's choice applied.
  std::string log_path;
  std::string packages_install_path;

  Strings source_paths() const;  // Every folder that holds resources, and so may hold property files.
};

struct Profile {
  std::string name;
  std::string target_name;
  std::string adapter_type;
  std::string folder;  // Where profiles.yml was found.
  int threads = 1;
  Value output;  // The target's rendered entry, secrets included.
};

// What the command line and the environment say about loading.
struct LoadOptions {
  std::string project_dir;   // Empty: the nearest folder, from here upwards, with a dbt_project.yml.
  std::string profiles_dir;  // Empty: the working folder, then the project's, then ~/.dbt.
  std::string profile;
  std::string target;
  std::string target_path;
  std::string log_path;
  std::string invocation_id;
  Instant started_at = now();
  std::optional<int> threads;
  bool version_check = true;
  Value vars;  // A dict.
  // dbt's flags under their lower-case names ("which", "full_refresh", "select"), as in
  // run_results.json's `args`. Templates see them as `flags` and `invocation_args_dict`.
  Value flags;
};

// All that is known before a model is read.
struct Configuration {
  Configuration() = default;
  explicit Configuration(const LoadOptions& given)
      : options(given), invocation_id(given.invocation_id), started_at(given.started_at) {}

  LoadOptions options;
  Profile profile;
  std::vector<Project> projects;  // The root first, then the packages in dbt's order.
  std::string invocation_id;
  Instant started_at = 0;

  const Project& root() const { return projects.front(); }
  const Project* find_project(std::string_view name) const;
  // A behaviour flag from `flags:` in dbt_project.yml, or dbt's default for it.
  bool behavior(std::string_view flag) const;
};

}  // namespace plait
