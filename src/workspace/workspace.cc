#include "workspace/workspace.h"

#include "load/configuration.h"
#include "load/loader.h"

namespace plait {

std::unique_ptr<Snapshot> load_snapshot(const LoadOptions& options, Messages& messages,
                                        const std::optional<std::string>& inline_sql) {
  Configured configured = read_configuration(options, messages);
  auto snapshot = std::make_unique<Snapshot>();
  snapshot->configuration = std::move(configured.configuration);
  snapshot->adapter = std::move(configured.adapter);
  Loaded loaded =
      load_manifest(snapshot->configuration, *snapshot->adapter, messages, snapshot->manifest, inline_sql);
  snapshot->services = std::move(loaded.services);
  snapshot->errors = std::move(loaded.errors);
  return snapshot;
}

}  // namespace plait
