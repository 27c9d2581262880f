#pragma once

#include "jinja/template.h"
#include "manifest/macro_index.h"
#include "manifest/project.h"

namespace plait {

// Every macro as a value, in tables made once for a command, so that finding one takes a hash look-up or
// two however many there are.
class MacroTables {
 public:
  struct Package {
    Dict macros;
    // By the name that follows the prefix: the adapter's own version of a macro, or else the default one.
    Dict implementations;
  };

  MacroTables(const Configuration& configuration, const MacroIndex& index, Strings adapter_types);
  MacroTables(const MacroTables&) = delete;
  MacroTables& operator=(const MacroTables&) = delete;
  ~MacroTables();

  Value value(MacroId id) const { return macros_[id].value(); }
  const MacroNode* node_of(const Value* macro) const;  // Null for null, and for what is no macro.

  // The macros that a node of `package` sees above the root project's; null when there are none.
  const Package* own_macros(std::string_view package) const;
  // A macro or a package's namespace, as a node with these own macros sees it; or null.
  const Value* find(const Value& name, const Package* own) const;
  List names(const Package* own) const;

  // adapter.dispatch(). `macro_namespace` is a string or None. Null when there is no such macro.
  const Value* dispatch(const Value& name, const Value& macro_namespace, const Package* own) const;
  // The names that dispatch() tries, for the message when it finds none.
  Strings dispatch_candidates(std::string_view name, const Value& macro_namespace) const;

 private:
  struct SearchOrder {
    Strings names;
    std::vector<const Package*> packages;
  };

  void index_implementations(Package& package) const;
  void add_namespaces();
  void add_search_orders(const Configuration& configuration);
  const Package* find_namespace(std::string_view name) const;

  const MacroIndex& index_;
  std::string root_;
  Strings prefixes_;  // "duckdb__", "default__"
  bool built_ins_prefer_overrides_;
  // The tables point at these, so they come first and end last.
  std::vector<jinja::Macro> macros_;
  std::vector<std::unique_ptr<Object>> namespaces_;
  StringMap<Package> packages_;
  Package built_in_;  // The adapter's over dbt's: the `dbt` namespace.
  Package visible_;   // The root project's over the namespaces over the built-in ones.
  StringMap<SearchOrder> search_orders_;
};

}  // namespace plait
