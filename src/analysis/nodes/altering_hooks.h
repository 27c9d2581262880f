#pragma once

#include "manifest/manifest.h"

namespace plait {

// Tells which post-hooks might add, rename or retype columns. It reads their text and that of the macros
// they can reach, because rendering them takes a warehouse, and often longer than all else together.
class AlteringHooks {
 public:
  explicit AlteringHooks(const Manifest& manifest);

  bool may_alter(const Node& node) const;
  bool may_alter(const Node& node, std::string_view hook) const;
  bool mention(std::string_view word) const;  // Whether one that may alter has this word, in lower case.

 private:
  const Manifest& manifest_;
  const MacroIndex& macros_;
  std::vector<bool> altering_;  // By MacroId.
};

}  // namespace plait
