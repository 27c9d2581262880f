#pragma once

#include <functional>
#include <span>

#include "context/parse_render.h"
#include "load/yaml/yaml_place.h"

namespace plait {

// The keys that lead to a string; an item of a list has an empty one.
using KeyPath = std::span<const std::string_view>;

// Renders the Jinja in each string of a YAML tree, except where `is_rendered_later`, and turns dates
// into text. Parts that need no change are shared with `written`.
Value render_yaml(const YamlScope& scope, const Value& written, const YamlPlace& place,
                  const std::function<bool(KeyPath)>& is_rendered_later = nullptr);

// Renders one string; an error points at `place`.
Value render_yaml_string(const YamlScope& scope, std::string_view text, const YamlPlace& place);

// Mappings merge at every depth. Lists are joined, `over` first, as dbt has it.
Value merge_deeply(const Value& base, const Value& over);

// A new dict with the entries of `base`, and then those of `over`.
Value merged(const Value& base, const Value& over);

}  // namespace plait
