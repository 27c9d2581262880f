#include <algorithm>

#include "load/properties/patches.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

using enum ResourceType;

bool is_refable_section(std::string_view section) {
  return section == "models" || section == "seeds" || section == "snapshots";
}

Value latest_version_of(const Value& properties, const YamlPlace& place) {
  Strings seen;
  Value highest;
  for (const Value& version : properties["versions"].items()) {
    const std::string label = version["v"].str();
    if (includes(seen, label)) (place / "versions").fail(cat("Version ", label, " is listed twice."));
    seen.push_back(label);
    if (highest.is_none() || version_precedes(highest, version["v"])) highest = version["v"];
  }
  const Value& chosen = properties["latest_version"];
  if (chosen.is_none()) return highest;
  for (const Value& version : properties["versions"].items()) {
    if (version["v"].str() == chosen.str()) return version["v"];
  }
  (place / "latest_version")
      .fail(cat("latest_version ", chosen.str(), " is not one of: ", join(seen, ", "), "."));
}

}  // namespace

bool is_patch(const Entry& entry) {
  return is_refable_section(entry.section) || entry.section == "analyses" || entry.section == "functions" ||
         entry.section == "data_tests";
}

Value read_patch_properties(Loading& loading, const Entry& entry) {
  static const Shape& kProperties = Shape::named("node_properties");
  const YamlPlace place = entry.place();
  Value properties = kProperties.conform(entry.rendered, place);
  loading.warn_of_slips(kProperties, entry.rendered, place);
  for (const std::string_view key : {"meta", "docs", "group", "contract", "access"}) {
    if (properties[key].is_none()) continue;
    if (properties["config"].entries().contains(key)) {
      (place / key)
          .fail(cat("'", key, "' is set both here and under 'config'. Keep the one under 'config'."));
    }
    properties.as_dict().set("config", merged(properties["config"], Value::dict({{key, properties[key]}})));
  }
  if (properties["versions"].truthy() || properties["latest_version"].truthy()) {
    properties.as_dict().set("latest_version", latest_version_of(properties, place));
  }
  return properties;
}

PatchMatcher::PatchMatcher(Loading& loading, const std::vector<Draft*>& drafts) : loading_(loading) {
  by_name_.reserve(drafts.size());
  for (Draft* draft : drafts) by_name_[draft->node.name].push_back(draft);
}

// An enabled node of the entry's package, or of any other; failing that, the package's disabled ones.
std::vector<Draft*> PatchMatcher::find(const Entry& entry, std::string_view name) const {
  const auto namesakes = by_name_.find(name);
  if (namesakes == by_name_.end()) return {};
  Draft* elsewhere = nullptr;
  std::vector<Draft*> disabled;
  for (Draft* draft : namesakes->second) {
    const Node& node = draft->node;
    if (resource_section(node.type) != entry.section || node.type == kOperation || draft->absorbed) continue;
    const bool is_own = node.package_name == entry.project().name;
    if (node.enabled() && is_own) return {draft};
    if (node.enabled() && node.type != kTest) elsewhere = draft;
    if (!node.enabled() && is_own) disabled.push_back(draft);
  }
  if (elsewhere != nullptr && (disabled.empty() || elsewhere->node.patch_path.empty())) return {elsewhere};
  return disabled;
}

void PatchMatcher::warn_of_no_node(const Entry& entry, std::string_view name) const {
  const auto namesakes = by_name_.find(name);
  const Node* other = namesakes == by_name_.end() ? nullptr : &namesakes->second.front()->node;
  if (other != nullptr && other->is_refable() && resource_section(other->type) != entry.section) {
    loading_.warn("WrongResourceSchemaFile",
                  cat("'", name, "' is a ", resource_type_name(other->type), ", so its entry belongs under '",
                      resource_section(other->type), "', not '", entry.section, "'."),
                  entry.place().location());
    return;
  }
  loading_.warn("NoNodeForYamlKey",
                cat("Did not find a file for '", name, "', which is listed under '", entry.section, "'."),
                entry.place().location());
}

void PatchMatcher::claim(Patch& patch, Patch::Target target) {
  Node& node = target.draft->node;
  if (!node.patch_path.empty()) {
    // dbt lets a later entry describe a disabled node again, to no effect on any run.
    if (!node.enabled()) return;
    patch.entry->place().fail(cat("'", node.name, "' is described twice. The other entry is in ",
                                  node.patch_path.substr(node.patch_path.find("://") + 3), "."));
  }
  node.patch_path = patch.entry->patch_path();
  patch.targets.push_back(target);
}

void PatchMatcher::match_versions(Patch& patch) {
  const Entry& entry = *patch.entry;
  const std::string name = patch.properties["name"].str();
  const std::span<const Value> versions = patch.properties["versions"].items();
  for (size_t i = 0; i < versions.size(); ++i) {
    const std::string label = "v" + versions[i]["v"].str();
    const std::string file = versions[i]["defined_in"].string_or(cat(name, "_", label));
    std::vector<Draft*> found = find(entry, file);
    if (found.empty() && versions[i]["v"] == patch.properties["latest_version"]) found = find(entry, name);
    if (found.empty()) {
      warn_of_no_node(entry, file);
      continue;
    }
    claim(patch, {found.front(), i});
    Node& node = found.front()->node;
    node.unique_id = cat("model.", entry.project().name, ".", name, ".", label);
    node.name = node.fqn.back() = name;
    node.fqn.push_back(label);
  }
}

void PatchMatcher::absorb_overloads(Patch& patch) {
  Node& function = patch.targets.front().draft->node;
  const YamlPlace place = patch.entry->place() / "overloads";
  for (const Value& overload : patch.properties["overloads"].items()) {
    const std::string name = overload["defined_in"].str();
    const std::vector<Draft*> found = find(*patch.entry, name);
    if (found.empty() || &found.front()->node == &function) {
      place.fail(cat("The overload '", name, "' needs a file of its own that no other function uses."));
    }
    found.front()->absorbed = true;
    const Node& body = found.front()->node;
    overload.as_dict().set("raw_body", body.code.text());
    overload.as_dict().set("compiled_body", Value());
    function.refs.insert(function.refs.end(), body.refs.begin(), body.refs.end());
    function.sources.insert(function.sources.end(), body.sources.begin(), body.sources.end());
    function.functions.insert(function.functions.end(), body.functions.begin(), body.functions.end());
  }
}

void PatchMatcher::match(Patch& patch) {
  const Entry& entry = *patch.entry;
  if (entry.section == "models" && patch.properties["versions"].truthy()) {
    match_versions(patch);
    return;
  }
  const std::string_view name = patch.properties["name"].as_string();
  const std::vector<Draft*> found = find(entry, name);
  if (found.empty()) warn_of_no_node(entry, name);
  if (found.size() > 1 && patch.properties["config"]["enabled"].truthy()) {
    entry.place().fail(cat("Several disabled files are named '", name,
                           "'. Enable the one you mean in its own config() or in dbt_project.yml."));
  }
  for (Draft* draft : found) claim(patch, {draft});
  if (!found.empty() && found.front()->node.package_name != entry.project().name) {
    for (const Draft* draft : by_name_.find(name)->second) {
      if (patch.displaced == nullptr && !draft->node.enabled()) patch.displaced = &draft->node;
    }
  }
  if (entry.section == "functions" && !patch.targets.empty()) absorb_overloads(patch);
}

}  // namespace plait
