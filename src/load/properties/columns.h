#pragma once

#include "load/properties/property_file.h"

namespace plait {

// A column as a property file has it.
struct ColumnEntry {
  Value written;
  YamlPlace place;
};

std::vector<ColumnEntry> columns_of(const Value& owner, const YamlPlace& place);

// Sets the node's columns as manifest.json has them.
void set_columns(Loading& loading, Node& node, const std::vector<ColumnEntry>& columns);

// A column's tags, from both the old and the new place.
Strings column_tags(const Value& column);

}  // namespace plait
