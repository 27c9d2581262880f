#pragma once

#include "manifest/manifest.h"

namespace plait {

// Which node a table's or function's name in SQL stands for.
class RelationIndex {
 public:
  RelationIndex(const Manifest& manifest, std::string default_database);

  // `name` is [database.]schema.table, or an ephemeral model's CTE. Where several nodes share the name,
  // `reader` itself and its parents come first. Null when there is none.
  const Node* find_table(const Strings& name, const Node& reader) const;
  const Node* find_function(const Strings& name) const;
  const Node* builder_of(const Node& source) const;

 private:
  std::vector<const Node*> matches(const Strings& name) const;

  std::string default_database_;
  StringMap<std::vector<const Node*>> by_identifier_;  // In lower case.
};

// A name from YAML may carry its own quotes.
std::string_view without_quotes(std::string_view name);

}  // namespace plait
