#pragma once

#include "manifest/artifact_secrets.h"
#include "manifest/node.h"
#include "manifest/project.h"

namespace plait {

// The folder that a command's artifacts go to.
class TargetFolder {
 public:
  explicit TargetFolder(const Configuration& configuration);

  std::string path_of(std::string_view file) const;

  // Writes a node's SQL below `stage` ("compiled" or "run"), where dbt does, and gives the path as
  // manifest.json has it. Each `batch` of a model has a file of its own.
  std::string write_sql(std::string_view stage, const Node& node, std::string_view sql,
                        std::string_view batch = {}) const;

  std::string masked(std::string text) const { return secrets_.masked(std::move(text)); }
  Value masked(const Value& data) const { return secrets_.masked(data); }
  bool has_secrets() const { return secrets_.any(); }

 private:
  std::string folder_;
  std::string shown_folder_;
  ArtifactSecrets secrets_;
};

}  // namespace plait
