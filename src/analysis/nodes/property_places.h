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
  // These give the place of `word` within the test, or else that of the test.
  Location generic_test(const Node& test, std::string_view word);
  Location unit_test(const Node& test, const List& fixture, std::string_view word);
  // Where a place in the text of one of the node's hooks is written; or else the node.
  Location hook(const Node& node, const Location& in_hook);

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

// The first place where it is not part of a longer one, or npos.
size_t find_word(std::string_view text, std::string_view word);

}  // namespace plait
