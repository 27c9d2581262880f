#pragma once

#include "base/source.h"
#include "value/value.h"

namespace plait {

// YAML 1.1 as PyYAML's safe loader reads it: its scalars, merge keys, and the last duplicate key wins.
// An alias shares its anchor's value. Nesting and alias expansion are limited. Empty text is None.
Value parse_yaml(const SourceRef& file);
// Also notes each key that replaces an earlier one of its mapping.
Value parse_yaml(const SourceRef& file, std::vector<std::pair<std::string, Location>>& repeated_keys);
Value parse_yaml(std::string_view text);

// Where the node at `path` (keys and indexes) starts, or else its nearest ancestor; for a key, the key
// itself. Positions are wanted only for messages, so this reads the file again instead of every load
// paying for them.
Location locate_in_yaml(const SourceRef& file, const List& path);

// The text that PyYAML's safe_dump gives.
std::string to_yaml(const Value& value, bool sort_keys = false);

}  // namespace plait
