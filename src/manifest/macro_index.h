#pragma once

#include "manifest/node.h"

namespace plait {

struct MacroNode {
  MacroId id = 0;
  std::string unique_id;
  std::string name;  // "test_unique", "materialization_view_default"
  std::string package_name;
  std::string original_file_path;
  std::string patch_path;
  SourceSlice code;
  bool built_in = false;
  Strings parameters;
  std::vector<MacroId> calls;   // depends_on.macros; not worked out for built-in macros.
  Strings supported_languages;  // Of a materialization.
  Value properties;             // description, meta, docs, config and arguments from YAML, or None.
};

// Every macro, by package and name. How a bare name is resolved is the context layer's business.
struct MacroIndex {
  std::vector<MacroNode> all;
  StringMap<StringMap<MacroId>> by_package;
  Strings built_in_packages;  // The adapter's first, "dbt" last.

  const MacroNode* find(std::string_view package, std::string_view name) const;
};

}  // namespace plait
