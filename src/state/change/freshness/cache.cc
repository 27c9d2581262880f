#include "state/change/freshness/cache.h"

#include "analysis/project_analysis.h"
#include "base/files.h"
#include "base/path.h"
#include "context/node_context.h"
#include "state/change/freshness/database_file.h"
#include "state/change/freshness/files.h"
#include "state/change/sql/signing.h"

namespace plait {

size_t count_fresh_files(const Project& project) { return FileFreshness(project.target_path).cached_files(); }

void clear_freshness(const Project& project) { remove_tree(DatabaseMemo::folder_in(project.target_path)); }

void refresh_freshness(const Services& services) {
  const Configuration& configuration = services.configuration();
  clear_freshness(configuration.root());
  FileFreshness files(configuration.root().target_path);
  WholeInputs inputs;
  inputs.find_table = [](const Strings& /*name*/) { return Digest(); };
  inputs.find_files = [&](std::string_view pattern) { return files.of_pattern(pattern).digest; };
  for (const Node& node : services.manifest().nodes) {
    if (node.type == ResourceType::kSeed) {
      files.of_file(join_path(configuration.find_project(node.package_name)->root, node.original_file_path));
    } else if (node.type == ResourceType::kSource) {
      sign_query("select * from " + relation_of(services, node).str(), dialect_of(services.adapter()),
                 inputs);
    }
  }
  files.save();
}

}  // namespace plait
