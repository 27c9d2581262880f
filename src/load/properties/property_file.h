#pragma once

#include <memory>

#include "load/nodes/draft.h"
#include "load/project/file_list.h"

namespace plait {

// One item of a list at the top of a property file: a model, a source, an exposure.
struct Entry {
  const ProjectFile* file = nullptr;
  SourceRef source;
  std::string_view section;  // "models"
  size_t index = 0;
  Value written;
  Value rendered;  // Descriptions and tests are still as written.

  YamlPlace place() const { return YamlPlace(source) / section / index; }
  const Project& project() const { return *file->project; }
  std::string patch_path() const;

  // A node that this entry declares.
  Draft declare(Loading& loading, ResourceType type, std::string_view name) const;
  // Its fqn as tests have it, which counts folders from the second one of the file's path.
  Strings test_fqn(std::string_view name) const;
};

// The entries of a file, in the order in which dbt takes its sections.
std::vector<Entry> read_property_file(Loading& loading, const ProjectFile& file);

// Gives a declared node its config and unrendered_config.
void settle_declared_config(Loading& loading, Node& node, const Value& config, const YamlPlace& place);

// The data tests of a model, source table, version or column, under either spelling; and their key.
std::pair<std::span<const Value>, std::string_view> data_tests_of(const Value& owner, const YamlPlace& place);

// Renders `text`, noting in `docs_used` each block that it quotes.
std::string render_description(Loading& loading, std::string_view text, std::string_view package,
                               const YamlPlace& place, Strings* docs_used = nullptr);
// Sets the description, rendered only if the node is enabled: a disabled one may name docs that are gone.
void describe(Loading& loading, Node& node, const Value& description, const YamlPlace& place);

}  // namespace plait
