#include "analysis/nodes/altering_hooks.h"

#include <algorithm>

#include "analysis/nodes/property_places.h"
#include "engine/sql_text.h"

namespace plait {
namespace {

constexpr size_t kLongestStatementHead = 400;

bool is_column_action(const std::string& words) {
  static const Strings kNoColumn = {"add constraint ", "add primary ",   "add foreign ",
                                    "add unique ",     "add check ",     "add row ",
                                    "add search ",     "add partition ", "rename to "};
  const bool acts = words.starts_with("add ") || words.starts_with("rename ") || words.starts_with("type ");
  return acts && !includes(kNoColumn, words);
}

bool alters_columns(std::string_view written) {
  const std::string text = to_lower(written);
  for (const std::string_view macro : {"create_columns", "add_remove_columns", "alter_column_type"}) {
    if (contains(text, macro)) return true;
  }
  for (size_t at = text.find("alter"); at != std::string::npos; at = text.find("alter", at + 1)) {
    std::string_view rest = std::string_view(text).substr(at, kLongestStatementHead);
    rest = rest.substr(0, rest.find(';'));
    if (!leading_words(rest, 1).starts_with("alter ")) continue;
    for (size_t gap = 0; (gap = rest.find_first_of(" \t\n", gap + 1)) != std::string_view::npos;) {
      if (is_column_action(leading_words(rest.substr(gap), 2))) return true;
    }
  }
  return false;
}

}  // namespace

AlteringHooks::AlteringHooks(const Manifest& manifest)
    : manifest_(manifest), macros_(manifest.macros), altering_(macros_.all.size()) {
  if (std::ranges::none_of(manifest.nodes,
                           [](const Node& node) { return node.config["post-hook"].truthy(); }))
    return;
  std::vector<std::vector<MacroId>> callers(macros_.all.size());
  std::vector<MacroId> pending;
  for (const MacroNode& macro : macros_.all) {
    for (const MacroId callee : macro.calls) callers[callee].push_back(macro.id);
    if (!macro.built_in && alters_columns(macro.code.text())) pending.push_back(macro.id);
  }
  while (!pending.empty()) {
    const MacroId id = pending.back();
    pending.pop_back();
    if (!altering_[id]) std::ranges::copy(callers[id], std::back_inserter(pending));
    altering_[id] = true;
  }
}

bool AlteringHooks::may_alter(const Node& node) const {
  return std::ranges::any_of(node.config["post-hook"].items(),
                             [&](const Value& hook) { return may_alter(node, hook["sql"].string_or()); });
}

bool AlteringHooks::may_alter(const Node& node, std::string_view hook) const {
  const auto is_called = [&](MacroId id) { return altering_[id] && contains(hook, macros_.all[id].name); };
  return alters_columns(hook) || std::ranges::any_of(node.macros, is_called);
}

bool AlteringHooks::mention(std::string_view word) const {
  const auto has_it = [&](std::string_view text) {
    return find_word(to_lower(text), word) != std::string::npos;
  };
  const auto in_macro = [&](const MacroNode& macro) {
    return altering_[macro.id] && has_it(macro.code.text());
  };
  const auto in_hook = [&](const Node& node) {
    return may_alter(node) && has_it(node.config["post-hook"].repr());
  };
  return std::ranges::any_of(macros_.all, in_macro) || std::ranges::any_of(manifest_.nodes, in_hook);
}

}  // namespace plait
