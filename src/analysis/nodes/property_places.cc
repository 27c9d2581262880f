#include "analysis/nodes/property_places.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/path.h"
#include "value/yaml.h"

namespace plait {
namespace {

// Extends `path` to the entry of owner[list] whose `key` is `wanted`, and gives that entry; or null.
const Value* descend(const Value& owner, std::string_view list, std::string_view key, std::string_view wanted,
                     List& path) {
  const std::span<const Value> entries = owner[list].items();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i][key].string_or() != wanted) continue;
    path.insert(path.end(), {Value(list), Value(i)});
    return &entries[i];
  }
  return nullptr;
}

}  // namespace

const PropertyPlaces::File& PropertyPlaces::file_at(const std::string& patch_path) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(patch_path);
  const size_t mark = patch_path.find("://");
  const Project* project = configuration_.find_project(patch_path.substr(0, mark));
  if (!is_new || project == nullptr) return entry->second;
  const std::string path = patch_path.substr(mark + 3);
  try {
    const SourceRef source =
        read_source(join_path(project->root, path), join_path(project->shown_prefix, path));
    entry->second = {source, parse_yaml(source)};
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has changed since it was loaded.
  }
  return entry->second;
}

Location PropertyPlaces::column(const Node& node, std::string_view name) {
  const File& file = file_at(node.patch_path);
  List path;
  const Value* entry = descend(file.document, resource_section(node.type), "name", node.name, path);
  if (entry == nullptr) return node.location;
  List own = path;
  const Value* version = descend(*entry, "versions", "v", node.details["version"].string_or(), own);
  if (version != nullptr && descend(*version, "columns", "name", name, own) != nullptr) {
    return locate_in_yaml(file.source, own);
  }
  descend(*entry, "columns", "name", name, path);
  return locate_in_yaml(file.source, path);
}

Location PropertyPlaces::source(const Node& source) {
  const File& file = file_at(cat(source.package_name, "://", source.original_file_path));
  List path;
  const Value* entry = descend(file.document, "sources", "name", source.details["source_name"].str(), path);
  if (entry == nullptr) return source.location;
  descend(*entry, "tables", "name", source.name, path);
  return locate_in_yaml(file.source, path);
}

}  // namespace plait
