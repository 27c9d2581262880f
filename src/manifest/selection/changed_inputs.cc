#include "manifest/selection/changed_inputs.h"

#include <algorithm>
#include <cctype>

namespace plait {
namespace {

bool is_name_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; }

// The dotted name before the parenthesis at `open`.
std::string_view callee_before(std::string_view text, size_t open) {
  while (open > 0 && text[open - 1] == ' ') --open;
  size_t start = open;
  while (start > 0 && is_name_character(text[start - 1])) --start;
  return text.substr(start, open - start);
}

// The first argument, by position or keyword, if it is a string literal.
std::string_view literal_after(std::string_view text, size_t open) {
  size_t at = open + 1;
  while (at < text.size() && (is_name_character(text[at]) || contains(" \t\r\n=", text.substr(at, 1)))) ++at;
  if (at >= text.size() || (text[at] != '\'' && text[at] != '"')) return {};
  return text.substr(at + 1, text.find(text[at], at + 1) - at - 1);
}

StringSet differing_keys(const Dict& a, const Dict& b) {
  StringSet names;
  for (const Dict* side : {&a, &b}) {
    for (const auto& entry : *side) {
      std::string name = entry.key.str();
      if (a[name] != b[name]) names.insert(std::move(name));
    }
  }
  return names;
}

bool any_marked(const std::vector<MacroId>& ids, const std::vector<bool>& marked) {
  return std::ranges::any_of(ids, [&](MacroId id) { return marked[id]; });
}

bool any_named(const Strings& names, const StringSet& wanted) {
  return std::ranges::any_of(names, [&](const std::string& name) { return wanted.contains(name); });
}

}  // namespace

ChangedInputs::ChangedInputs(const Manifest& manifest, const Value& saved_manifest, const Value& saved_record,
                             const Value& record)
    : manifest_(manifest), saved_by_plait_(!saved_record.is_none()), dispatch_prefixes_{"default__"} {
  for (const std::string& package : manifest.macros.built_in_packages) {
    if (package.starts_with("dbt_")) dispatch_prefixes_.push_back(package.substr(4) + "__");
  }
  for (const auto& [package, saved_vars] : saved_record["vars"].entries()) {
    StringSet names = differing_keys(saved_vars.entries(), record["vars"][package.str()].entries());
    if (!names.empty())
      changed_vars_[package.str()] = {std::move(names), std::vector<bool>(manifest.macros.all.size())};
  }
  std::vector<bool> changed = find_changed_macros(saved_manifest);
  const bool macros_differ =
      !removed_.empty() || std::find(changed.begin(), changed.end(), true) != changed.end();
  if (!macros_differ && changed_vars_.empty()) return;

  callers_.resize(manifest.macros.all.size());
  for (const MacroNode& macro : manifest.macros.all) {
    Mentions mentions{.macros = macro.calls};
    scan(macro.code.text(), macro.package_name, mentions);
    for (const MacroId callee : mentions.macros) callers_[callee].push_back(macro.id);
    if (mentions.removed_macro) changed[macro.id] = true;
    for (auto& [package, vars] : changed_vars_) vars.readers[macro.id] = any_named(mentions.vars, vars.names);
  }
  for (auto& [package, vars] : changed_vars_) spread_to_callers(vars.readers);
  spread_to_callers(changed);
  if (macros_differ) changed_macros_ = std::move(changed);
}

std::vector<bool> ChangedInputs::find_changed_macros(const Value& saved_manifest) {
  const MacroIndex& macros = manifest_.macros;
  const Value& saved = saved_manifest["macros"];
  std::vector<bool> changed(macros.all.size());
  for (const MacroNode& macro : macros.all) {
    changed[macro.id] =
        !macro.built_in && trim(saved[macro.unique_id]["macro_sql"].string_or()) != trim(macro.code.text());
  }
  for (const auto& entry : saved.entries()) {
    const std::string package = entry.value["package_name"].str();
    const std::string name = entry.value["name"].str();
    if (!includes(macros.built_in_packages, package) && macros.find(package, name) == nullptr) {
      removed_.insert(cat(package, ".", name));
    }
  }
  return changed;
}

void ChangedInputs::add_call(std::string_view package, std::string_view name, Mentions& mentions) const {
  if (const MacroNode* macro = manifest_.macros.find(package, name)) {
    mentions.macros.push_back(macro->id);
  } else if (!removed_.empty() && removed_.contains(cat(package, ".", name))) {
    mentions.removed_macro = true;
  }
}

// Only what stands between Jinja's delimiters is a call: `round(` in the SQL is not.
void ChangedInputs::scan(std::string_view text, std::string_view package, Mentions& mentions) const {
  bool in_jinja = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "{#" && !in_jinja) at = std::min(text.find("#}", at), text.size());
    if (pair == "{{" || pair == "{%") in_jinja = true;
    if (pair == "%}" || pair == "}}") in_jinja = false;
    if (!in_jinja || text[at] != '(') continue;

    const std::string_view callee = callee_before(text, at);
    if (callee == "var" || callee == "var.has_var") {
      mentions.vars.emplace_back(literal_after(text, at));
    } else if (callee == "adapter.dispatch") {
      for (const std::string& prefix : dispatch_prefixes_) {
        const std::string name = cat(prefix, literal_after(text, at));
        add_call(package, name, mentions);
        add_call(manifest_.root_package, name, mentions);
      }
    } else if (const size_t dot = callee.rfind('.'); dot != std::string_view::npos) {
      add_call(callee.substr(0, dot), callee.substr(dot + 1), mentions);
    } else {
      for (const std::string_view owner :
           {package, std::string_view(manifest_.root_package), std::string_view("dbt")}) {
        add_call(owner, callee, mentions);
      }
    }
  }
}

ChangedInputs::Mentions ChangedInputs::mentions_of(const Node& node) const {
  Mentions mentions{.macros = node.macros};
  if (!saved_by_plait_) return mentions;
  for (const auto& entry : node.vars_read.entries()) mentions.vars.push_back(entry.key.str());
  if (node.code.file) scan(node.code.text(), node.package_name, mentions);
  for (const std::string_view key : {"pre-hook", "post-hook"}) {
    for (const Value& hook : node.config[key].items()) scan(hook["sql"].str(), node.package_name, mentions);
  }
  return mentions;
}

void ChangedInputs::spread_to_callers(std::vector<bool>& marked) const {
  std::vector<MacroId> pending;
  for (MacroId id = 0; id < marked.size(); ++id) {
    if (marked[id]) pending.push_back(id);
  }
  while (!pending.empty()) {
    const MacroId id = pending.back();
    pending.pop_back();
    for (const MacroId caller : callers_[id]) {
      if (!marked[caller]) pending.push_back(caller);
      marked[caller] = true;
    }
  }
}

bool ChangedInputs::uses_changed_macro(const Node& node) const {
  if (changed_macros_.empty()) return false;
  const Mentions mentions = mentions_of(node);
  return mentions.removed_macro || any_marked(mentions.macros, changed_macros_);
}

bool ChangedInputs::uses_changed_var(const Node& node) const {
  const auto found = changed_vars_.find(node.package_name);
  if (found == changed_vars_.end()) return false;
  const Mentions mentions = mentions_of(node);
  return any_named(mentions.vars, found->second.names) || any_marked(mentions.macros, found->second.readers);
}

}  // namespace plait
