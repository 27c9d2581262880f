#pragma once

#include "manifest/manifest.h"

namespace plait {

// Tells which nodes use a macro or a var that differs from a saved manifest's. Loading renders only the
// branches that hold while `execute` is false, so calls are also looked for in the text.
class ChangedInputs {
 public:
  // The records are make_state_record's; `saved_record` is None for a manifest that dbt wrote, and then
  // only what dbt would find counts.
  ChangedInputs(const Manifest& manifest, const Value& saved_manifest, const Value& saved_record,
                const Value& record);

  bool uses_changed_macro(const Node& node) const;
  bool uses_changed_var(const Node& node) const;

 private:
  struct Mentions {
    std::vector<MacroId> macros;
    bool removed_macro = false;
    Strings vars;
  };
  struct ChangedVars {
    StringSet names;
    std::vector<bool> readers;  // By MacroId.
  };

  std::vector<bool> find_changed_macros(const Value& saved_manifest);
  void add_call(std::string_view package, std::string_view name, Mentions& mentions) const;
  void scan(std::string_view text, std::string_view package, Mentions& mentions) const;
  Mentions mentions_of(const Node& node) const;
  void spread_to_callers(std::vector<bool>& marked) const;

  const Manifest& manifest_;
  bool saved_by_plait_;
  Strings dispatch_prefixes_;
  StringSet removed_;  // "package.name"
  std::vector<std::vector<MacroId>> callers_;
  std::vector<bool> changed_macros_;     // With their callers. Empty when nothing changed.
  StringMap<ChangedVars> changed_vars_;  // By package.
};

}  // namespace plait
