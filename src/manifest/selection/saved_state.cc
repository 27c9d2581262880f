#include "manifest/selection/saved_state.h"

#include <cstdlib>

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/path.h"
#include "manifest/manifest_json.h"

namespace plait {
namespace {

struct Artifact {
  std::string_view file;
  std::string_view schema;
  int64_t oldest;
  int64_t newest;
};

const Value& read_once(Value& content, const std::string& folder, const Artifact& artifact) {
  if (!content.is_none()) return content;
  const std::string path = join_path(folder, artifact.file);
  if (!is_file(path)) {
    throw Error(ErrorKind::kRuntime, cat("There is no ", artifact.file, " to compare with in ", folder, "."));
  }
  const Value parsed = parse_json(read_source(path, path));
  const std::string url = parsed["metadata"]["dbt_schema_version"].string_or();
  const std::string marker = cat("/", artifact.schema, "/v");
  const size_t at = url.find(marker);
  const int64_t version =
      at == std::string::npos ? 0 : std::strtol(url.c_str() + at + marker.size(), nullptr, 10);
  if (version < artifact.oldest || version > artifact.newest) {
    throw Error(ErrorKind::kRuntime,
                cat(path, " has the schema '", url, "', but plait reads ", artifact.schema, " v",
                    artifact.oldest, " to v", artifact.newest, ". Write it again with plait or dbt-core."));
  }
  return content = parsed;
}

}  // namespace

// Before v7, a node's code had another name.
const Value& SavedState::manifest() {
  return read_once(manifest_, folder_, {"manifest.json", "manifest", 7, 12});
}

const Value& SavedState::run_results() {
  return read_once(run_results_, folder_, {"run_results.json", "run-results", 4, 6});
}

const Value& SavedState::sources() { return read_once(sources_, folder_, {"sources.json", "sources", 2, 3}); }

const Value& SavedState::earlier(const Node& node) {
  return manifest()[manifest_section(node.type)][node.unique_id];
}

}  // namespace plait
