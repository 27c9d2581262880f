#pragma once

#include "context/parse_render.h"
#include "load/project/project_file.h"

// A SQLMesh project's config.yaml, read as a project and a profile whose outputs are its gateways.
namespace plait {

// Whether the folder has SQLMesh's configuration. A dbt_project.yml beside it comes first.
bool is_sqlmesh_root(const std::string& folder);
inline bool is_sqlmesh_project(const Project& project) { return project.settings["sqlmesh"].is_dict(); }

bool is_ignored_by_sqlmesh(const Project& project, const std::string& path);

// What dbt_project.yml would say, and under `sqlmesh` what it has no place for. Sets `file`.
Value read_sqlmesh_settings(const ProjectRequest& request, SourceRef& file);
// Its `folder` is empty, since there is no profiles.yml.
Profile read_gateway(const Project& project, const LoadOptions& options, Messages& messages);

// Such a file is a template as a whole.
Value read_sqlmesh_yaml(const SourceRef& file, const YamlScope& scope);

}  // namespace plait
