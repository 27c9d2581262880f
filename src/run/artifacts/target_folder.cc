#include "run/artifacts/target_folder.h"

#include "base/files.h"
#include "base/path.h"

namespace plait {
namespace {

std::string place_in_package(const Node& node, std::string_view batch) {
  // A file that holds several nodes becomes a folder.
  if (node.type == ResourceType::kSnapshot) return join_path(node.original_file_path, node.name + ".sql");
  const bool has_own_file = file_name(node.path) == file_name(node.original_file_path);
  std::string path = has_own_file ? node.original_file_path : join_path(node.original_file_path, node.path);
  // Audits and blueprints share a model's file.
  if (const Value& settings = node.config["sqlmesh"];
      settings["audited"].truthy() || settings["variables"].truthy())
    path = join_path(parent_path(node.original_file_path),
                     settings["name"].is_none() ? node.path : node.unique_id + ".sql");
  if (batch.empty()) return path;
  const std::string_view stem = file_stem(path);
  return join_path(parent_path(path), cat(stem, '/', stem, '_', batch, file_extension(path)));
}

}  // namespace

TargetFolder::TargetFolder(const Configuration& configuration)
    : folder_(configuration.root().target_path),
      shown_folder_(relative_path(folder_, configuration.root().root)),
      secrets_(configuration.options.vars) {
  if (shown_folder_.starts_with("..")) shown_folder_ = folder_;
}

std::string TargetFolder::path_of(std::string_view file) const { return join_path(folder_, file); }

std::string TargetFolder::write_sql(std::string_view stage, const Node& node, std::string_view sql,
                                    std::string_view batch) const {
  const std::string below = cat('/', stage, '/', node.package_name, '/', place_in_package(node, batch));
  if (has_secrets()) {
    write_file(folder_ + below, masked(std::string(sql)));
  } else {
    write_file(folder_ + below, sql);
  }
  return shown_folder_ + below;
}

}  // namespace plait
