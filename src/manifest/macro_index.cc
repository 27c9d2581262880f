#include "manifest/macro_index.h"

namespace plait {

const MacroNode* MacroIndex::find(std::string_view package, std::string_view name) const {
  const auto macros = by_package.find(package);
  if (macros == by_package.end()) return nullptr;
  const auto found = macros->second.find(name);
  return found == macros->second.end() ? nullptr : &all[found->second];
}

}  // namespace plait
