// The searches for a macro that dbt makes outside templates.

#include <algorithm>
#include <ranges>

#include "context/node_context.h"
#include "context/parse_render.h"
#include "context/shared_state.h"

namespace plait {
namespace {

const MacroNode* find_in_root(const Services& services, std::string_view name) {
  return services.manifest().macros.find(services.configuration().root().name, name);
}

// Where several packages have the macro, dbt takes the one loaded last.
const MacroNode* find_in_packages(const Services& services, std::string_view name) {
  for (const Project& project :
       services.configuration().projects | std::views::drop(1) | std::views::reverse) {
    if (const MacroNode* macro = services.manifest().macros.find(project.name, name)) return macro;
  }
  return nullptr;
}

const MacroNode* find_built_in(const Services& services, std::string_view name) {
  const MacroIndex& macros = services.manifest().macros;
  for (const std::string& package : macros.built_in_packages) {
    if (const MacroNode* macro = macros.find(package, name)) return macro;
  }
  return nullptr;
}

const MacroNode* choose_materialization(const Services& services, std::string_view name) {
  Strings names = services.adapter().type_names();
  names.emplace_back("default");
  for (std::string& type : names) type = cat("materialization_", name, '_', type);
  const bool is_built_in = std::ranges::any_of(
      names, [&](const std::string& macro_name) { return find_built_in(services, macro_name) != nullptr; });
  const bool ignores_packages =
      is_built_in &&
      services.configuration().behavior("require_explicit_package_overrides_for_builtin_materializations");
  for (const std::string& macro_name : names) {
    const MacroNode* macro = find_in_root(services, macro_name);
    if (macro == nullptr && !ignores_packages) macro = find_in_packages(services, macro_name);
    if (macro == nullptr) macro = find_built_in(services, macro_name);
    if (macro != nullptr) return macro;
  }
  return nullptr;
}

Strings materialization_names(const Services& services) {
  constexpr std::string_view kPrefix = "materialization_";
  Strings names;
  for (const MacroNode& macro : services.manifest().macros.all) {
    if (!macro.name.starts_with(kPrefix)) continue;
    add_once(names, macro.name.substr(kPrefix.size(), macro.name.rfind('_') - kPrefix.size()));
  }
  return names;
}

}  // namespace

const MacroNode* find_macro(const Services& services, std::string_view name, std::string_view package) {
  if (!package.empty()) return services.manifest().macros.find(package, name);
  if (const MacroNode* macro = find_in_root(services, name)) return macro;
  if (const MacroNode* macro = find_in_packages(services, name)) return macro;
  return find_built_in(services, name);
}

const MacroNode& find_materialization(const Services& services, const Node& node, std::string_view name) {
  const MacroNode* macro =
      services.shared().materializations.get(name, [&] { return choose_materialization(services, name); });
  if (macro == nullptr) {
    const std::string_view type = services.adapter().type();
    throw Error(ErrorKind::kCompilation,
                cat("No materialization '", name, "' was found for adapter ", type,
                    "! (searched types 'default' and '", type, "')",
                    did_you_mean(name, materialization_names(services))),
                node.location);
  }
  const std::string language = node.details["language"].string_or(node.is_python ? "python" : "sql");
  if (!macro->supported_languages.empty() && !includes(macro->supported_languages, language)) {
    throw Error(ErrorKind::kRuntime,
                cat("Materialization \"", macro->name, "\" only supports languages ",
                    Value(macro->supported_languages).repr(), "; got \"", language, '"'),
                node.location);
  }
  return *macro;
}

const MacroNode* resolve_macro(const Services& services, std::string_view name, std::string_view package) {
  const MacroTables& tables = services.shared().macros;
  return tables.node_of(tables.find(name, tables.own_macros(package)));
}

const MacroNode* resolve_dispatch(const Services& services, std::string_view name,
                                  std::string_view macro_namespace, std::string_view package) {
  const MacroTables& tables = services.shared().macros;
  return tables.node_of(tables.dispatch(name, macro_namespace, tables.own_macros(package)));
}

}  // namespace plait
