#pragma once

#include "load/properties/property_file.h"

namespace plait {

struct SourceEntry {
  const Entry* entry = nullptr;
  const Entry* override = nullptr;  // Another package's entry that names this one in `overrides`.
  Value properties;                 // In the shape `source`, with the override applied.

  size_t table_count() const { return properties["tables"].items().size(); }
};

// Checks the entries of every `sources` section and applies those that override another.
std::vector<SourceEntry> read_sources(Loading& loading, const std::vector<const Entry*>& entries);

// Adds one table, and its tests, to `made`.
void add_source_table(Loading& loading, const SourceEntry& source, size_t index, std::vector<Draft>& made);

}  // namespace plait
