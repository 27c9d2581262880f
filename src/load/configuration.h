#pragma once

#include <memory>

#include "context/services.h"

// Reading dbt_project.yml and profiles.yml. Each function throws an Error for the first mistake, since
// nothing can be loaded without these files.
namespace plait {

// The root project's folder, absolute.
std::string find_project_root(const LoadOptions& options);

// Where profiles.yml is looked for.
std::string find_profiles_folder(const LoadOptions& options, const std::string& project_root);

// The root project alone, for commands that need no profile and for reading `flags:` before the rest.
// A setting that cannot be rendered without a target is left as written.
Project read_project_alone(const LoadOptions& options, Messages& messages);

Profile read_profile(const LoadOptions& options, Messages& messages);

struct Configured {
  Configuration configuration;
  std::unique_ptr<Adapter> adapter;
};

// The profile, the root project and its installed packages.
Configured read_configuration(const LoadOptions& options, Messages& messages);

// The `packages:` of one file.
struct PackageList {
  Value rendered;
  Value written;
  SourceRef file;  // Null where there is no such file.
};

// From packages.yml or dependencies.yml.
PackageList read_package_list(const std::string& project_root, std::string_view shown_prefix,
                              const LoadOptions& options, Messages& messages);
PackageList package_list_in(const SourceRef& file, const LoadOptions& options, Messages& messages);

}  // namespace plait
