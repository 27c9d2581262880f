#include "workspace/workspace.h"

#include "adapter/seed/seed.h"
#include "base/path.h"
#include "load/configuration.h"
#include "load/loader.h"
#include "load/sqlmesh/seeds.h"

namespace plait {

std::unique_ptr<Snapshot> load_snapshot(const LoadOptions& options, Messages& messages,
                                        const std::optional<std::string>& inline_sql,
                                        const AdapterSwap& swap) {
  Configured configured = read_configuration(options, messages);
  auto snapshot = std::make_unique<Snapshot>();
  snapshot->configuration = std::move(configured.configuration);
  snapshot->adapter = std::move(configured.adapter);
  if (swap) snapshot->adapter = swap(snapshot->configuration, std::move(snapshot->adapter));
  Loaded loaded =
      load_manifest(snapshot->configuration, *snapshot->adapter, messages, snapshot->manifest, inline_sql);
  snapshot->services = std::move(loaded.services);
  snapshot->errors = std::move(loaded.errors);
  return snapshot;
}

Value read_seed_of(const Configuration& configuration, const Node& seed) {
  const Project& project = *configuration.find_project(seed.package_name);
  if (seed.config["sqlmesh"].is_dict()) return read_sqlmesh_seed(project, seed);
  return read_seed({.path = join_path(project.root, seed.original_file_path),
                    .shown_path = join_path(project.shown_prefix, seed.original_file_path),
                    .delimiter = seed.config["delimiter"].string_or(","),
                    .column_types = seed.config["column_types"]});
}

}  // namespace plait
