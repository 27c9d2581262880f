#pragma once

#include <mutex>

#include "manifest/node.h"
#include "manifest/project.h"

namespace plait {

// Where YAML describes a node. Files are read again, and only for a message. For any thread.
class PropertyPlaces {
 public:
  explicit PropertyPlaces(const Configuration& configuration) : configuration_(configuration) {}

  // Of the column, or where that is not found, of the node.
  Location column(const Node& node, std::string_view name);
  Location source(const Node& source);

 private:
  struct File {
    SourceRef source;
    Value document;
  };

  const File& file_at(const std::string& patch_path);

  const Configuration& configuration_;
  std::mutex mutex_;
  StringMap<File> files_;
};

}  // namespace plait
