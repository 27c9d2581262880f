#include "state/change/overrides.h"

#include <algorithm>
#include <cctype>

#include "base/environment.h"
#include "state/change/settings.h"

namespace plait {
namespace {

template <typename Visit>
void each_word(std::string_view text, const Visit& visit) {
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_letter)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_letter);
    visit(std::string_view(at, end));
    at = end;
  }
}

// The name by which it is called or dispatched: "postgres__x" is "x", "materialization_table_default" is
// "materialization_table".
std::string_view called_name(const MacroNode& macro) {
  const std::string_view name = macro.name;
  if (name.starts_with("materialization_")) return name.substr(0, name.rfind('_'));
  const size_t prefix = name.find("__");
  return prefix == std::string_view::npos ? name : name.substr(prefix + 2);
}

bool serves(const MacroNode& macro, const Strings& adapters) {
  const std::string_view name = macro.name;
  if (name.starts_with("materialization_")) return includes(adapters, name.substr(name.rfind('_') + 1));
  return !contains(name, "__") || includes(adapters, name.substr(0, name.find("__")));
}

}  // namespace

void Overrides::add_macro(const MacroNode& macro, Hasher& hasher) const {
  hasher.add(digest_of(macro.unique_id, macro.code.text()));
  const Configuration& configuration = services_.configuration();
  std::string_view before;
  each_word(macro.code.text(), [&](std::string_view word) {
    if (before == "env_var") hasher.add(environment_variable(word).value_or(""));
    if (before == "var") {
      hasher.add(configuration.options.vars[word].repr());
      for (const Project& project : configuration.projects) {
        const Value& vars = project.settings["vars"];
        hasher.add(vars[word].repr());
        for (const auto& scoped : vars.entries()) {
          if (!scoped.value[word].is_none()) hasher.add(scoped.value[word].repr());
        }
      }
    }
    before = word;
  });
}

// Every macro that any word of a reached macro could name is reached.
std::optional<Digest> Overrides::follow(std::string_view materialization) {
  const std::vector<MacroNode>& macros = services_.manifest().macros.all;
  std::unordered_multimap<std::string_view, const MacroNode*> by_name;
  std::unordered_set<std::string_view> built_in;
  Strings adapters = services_.adapter().type_names();
  adapters.emplace_back("default");
  for (const MacroNode& macro : macros) {
    if (macro.built_in) built_in.insert(called_name(macro));
    // Naming macros have done their work by now.
    if (macro.name.starts_with("generate_")) continue;
    if (serves(macro, adapters)) by_name.emplace(called_name(macro), &macro);
    by_name.emplace(macro.name, &macro);
  }
  // Built-in macros reach a package's only where the project's `dispatch` or a materialization leads there.
  Strings searched = {services_.manifest().root_package};
  for (const Value& rule : services_.configuration().root().settings["dispatch"].items()) {
    if (rule["macro_namespace"] != "dbt") continue;
    for (const std::string& package : rule["search_order"].strings()) add_once(searched, package);
  }
  const auto stands_in = [&](const MacroNode& macro) {
    return !macro.built_in && built_in.contains(called_name(macro)) && serves(macro, adapters) &&
           (includes(searched, macro.package_name) || macro.name.starts_with("materialization_"));
  };
  const bool has_strategies = materialization == "snapshot" || materialization == "incremental";
  if (!has_strategies && std::ranges::none_of(macros, stands_in)) return std::nullopt;

  std::vector<bool> reached(macros.size());
  std::vector<const MacroNode*> pending;
  const auto reach = [&](std::string_view word, bool from_built_in) {
    for (auto [at, end] = by_name.equal_range(word); at != end; ++at) {
      const MacroNode& macro = *at->second;
      if (reached[macro.id] || (from_built_in && !macro.built_in && !stands_in(macro))) continue;
      reached[macro.id] = true;
      pending.push_back(&macro);
    }
  };
  reach(cat("materialization_", materialization), true);
  // Strategies are found by a name that is put together.
  for (const MacroNode& macro : macros) {
    const std::string_view start = materialization == "snapshot" ? "snapshot_" : "get_incremental_";
    const std::string_view name = called_name(macro);
    const bool is_strategy =
        name.starts_with(start) && (name.ends_with("_sql") || name.ends_with("_strategy"));
    if (has_strategies && is_strategy) reach(macro.name, false);
  }
  while (!pending.empty()) {
    const MacroNode& macro = *pending.back();
    pending.pop_back();
    each_word(macro.code.text(), [&](std::string_view word) { reach(word, macro.built_in); });
  }
  std::vector<const MacroNode*> own;
  for (const MacroNode& macro : macros) {
    if (reached[macro.id] && !macro.built_in) own.push_back(&macro);
  }
  if (own.empty()) return std::nullopt;
  std::ranges::sort(own, {}, &MacroNode::unique_id);
  Hasher hasher;
  for (const MacroNode* macro : own) add_macro(*macro, hasher);
  return hasher.finish();
}

std::optional<Digest> Overrides::of(const Node& node) {
  const std::string_view kind = node.materialized();
  std::unique_lock lock(mutex_);
  auto found = by_materialization_.find(kind);
  if (found == by_materialization_.end()) found = by_materialization_.emplace(kind, follow(kind)).first;
  const std::optional<Digest> code = found->second;
  lock.unlock();
  return code ? std::optional(digest_of(*code, digest_value(node.config["meta"]))) : std::nullopt;
}

Digest Overrides::all_macros() {
  const std::lock_guard lock(mutex_);
  if (all_) return *all_;
  std::vector<const MacroNode*> own;
  for (const MacroNode& macro : services_.manifest().macros.all) {
    if (!macro.built_in) own.push_back(&macro);
  }
  std::ranges::sort(own, {}, &MacroNode::unique_id);
  Hasher hasher;
  for (const MacroNode* macro : own) add_macro(*macro, hasher);
  hasher.add(digest_value(services_.configuration().options.vars));
  hasher.add(digest_value(services_.configuration().root().settings["vars"]));
  return *(all_ = hasher.finish());
}

}  // namespace plait
