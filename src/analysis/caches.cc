#include "analysis/caches.h"

#include "analysis/scope.h"
#include "base/files.h"
#include "base/path.h"

namespace plait {

CacheStatus cache_status(const Project& project) {
  const QueryCache::Status queries = QueryCache::status(project.target_path);
  return {SchemaCache::list(project.target_path), queries.fresh, queries.expired};
}

void clear_caches(const Project& project) {
  // File by file, since the project may keep a database of its own in target/db.
  for (const std::string& file : SchemaCache::list(project.target_path)) {
    remove_tree(join_path(SchemaCache::folder_in(project.target_path), file));
  }
  remove_tree(QueryCache::folder_in(project.target_path));
}

Refresh refresh_caches(const Snapshot& snapshot, const AnalysisOptions& options, bool exports) {
  std::vector<NodeId> sources;
  for (const Node& node : snapshot.manifest.nodes) {
    if (node.type == ResourceType::kSource) sources.push_back(node.id);
  }
  Scope scope(snapshot.configuration, snapshot.manifest, sources, options);
  scope.sources.load(scope.order.sources);
  scope.sources.refresh(scope.order.sources);

  Refresh refresh;
  std::map<std::string, DescribedTable> tables;
  StringSet failures;
  for (const NodeId id : scope.order.sources) {
    const Node& node = scope.manifest.nodes[id];
    const SourceSchemas::Source& source = scope.sources[id];
    if (source.table) tables.emplace(node.unique_id, *source.table);
    if (source.is_absent) {
      refresh.problems.push_back(make_warning("undescribed-source",
                                              cat("The warehouse shows no table ", node.relation_name, '.'),
                                              scope.places.source(node)));
    } else if (source.failure.empty()) {
      ++refresh.described;
    } else if (failures.insert(source.failure).second) {
      refresh.problems.push_back(
          {.kind = ErrorKind::kDatabase,
           .code = "undescribed-source",
           .message = cat(node.relation_name, " could not be described. ", source.failure),
           .location = scope.places.source(node)});
    }
  }
  if (!failures.empty()) return refresh;
  const Project& root = scope.configuration.root();
  remove_tree(QueryCache::folder_in(root.target_path));
  if (exports) write_exported_schemas(root.root, scope.dialect, tables);
  return refresh;
}

}  // namespace plait
