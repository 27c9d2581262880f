#pragma once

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

  // Hides the DBT_ENV_SECRET values that reached SQL or arguments by way of --vars. A profile's password
  // cannot reach them, and is often a word, such as "postgres", that they hold for other reasons.
  std::string masked(std::string text) const;
  Value masked(const Value& data) const;
  bool has_secrets() const { return !secrets_.empty(); }

 private:
  std::string folder_;
  std::string shown_folder_;
  Strings secrets_;
};

}  // namespace plait
