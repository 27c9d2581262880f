#pragma once

#include "context/services.h"

namespace plait {

struct ProjectRequest {
  std::string root;
  std::string shown_prefix;
  const LoadOptions& options;
  Messages& messages;
  Value target;  // None: what cannot be rendered without one stays as written.
};

// Reads one dbt_project.yml. An empty `shown_prefix` marks the root project.
Project read_project(const ProjectRequest& request);

// The mapping in one of a project's own YAML files; None if the file is missing or empty.
Value read_yaml_mapping(const std::string& folder, std::string_view name, std::string_view shown_prefix,
                        SourceRef& source, bool holds_secrets = false);

}  // namespace plait
