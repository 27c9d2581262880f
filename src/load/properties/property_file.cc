#include "load/properties/property_file.h"

#include <algorithm>

#include "base/path.h"
#include "load/yaml/render.h"
#include "value/yaml.h"

namespace plait {
namespace {

constexpr std::array<std::string_view, 14> kSections{
    "models",    "snapshots", "seeds",   "sources", "macros",          "data_tests", "analyses",
    "exposures", "functions", "metrics", "groups",  "semantic_models", "unit_tests", "saved_queries"};

// Descriptions wait for the docs blocks; tests, hooks and filters for the node that they belong to.
bool is_rendered_later(std::string_view section, KeyPath path) {
  if (section == "sources" && path.front() == "tables" && path.size() > 2) path = path.subspan(2);
  const auto is_late = [](std::string_view key) {
    return key == "tests" || key == "data_tests" || key == "description" || key == "loaded_at_query";
  };
  if (is_late(path.front())) return true;
  if (path.front() == "config") {
    return path.size() >= 2 && (path[1] == "pre_hook" || path[1] == "post_hook" || is_late(path[1]));
  }
  if (section == "saved_queries" && path.size() >= 2 && path[1] == "where") return true;
  const bool in_metric = section == "metrics" || path.front() == "metrics";
  for (size_t i = 1; i < path.size(); ++i) {
    if (path[i] == "meta" || path[i - 1] == "meta") return path.size() == 2 && is_late(path[1]);
    if (is_late(path[i]) && section != "unit_tests") return true;
    if (in_metric && path[i] == "filter") return true;
  }
  return in_metric && path.front() == "filter";
}

void warn_of_section_slips(Loading& loading, const Value& document, const YamlPlace& top) {
  static const Strings kNames(kSections.begin(), kSections.end());
  for (const auto& entry : document.entries()) {
    const std::string key = entry.key.str();
    if (key == "version" || includes(kNames, key)) continue;
    const std::string hint = did_you_mean(key, kNames);
    if (!hint.empty())
      loading.warn("LikelyMisspelling", cat("'", key, "' has no effect here.", hint), (top / key).location());
  }
}

}  // namespace

std::string Entry::patch_path() const { return cat(project().name, "://", file->original_file_path); }

Draft Entry::declare(Loading& loading, ResourceType type, std::string_view name) const {
  Draft draft{start_node(loading, type, project(), name, file->path, file->original_file_path,
                         make_fqn(project(), file->path, name))};
  draft.node.location = {source};
  draft.origin = this;
  return draft;
}

Strings Entry::test_fqn(std::string_view name) const {
  std::string_view path = file->original_file_path;
  while (path.starts_with("./")) path.remove_prefix(2);
  return make_fqn(project(), path.substr(path.find('/') + 1), name);
}

std::vector<Entry> read_property_file(Loading& loading, const ProjectFile& file) {
  const SourceRef source = file.read();
  const YamlPlace top(source);
  std::vector<std::pair<std::string, Location>> repeated_keys;
  const Value document = parse_yaml(source, repeated_keys);
  if (file.project != &loading.configuration.root()) repeated_keys.clear();
  for (const auto& [key, location] : repeated_keys) {
    loading.warn("DuplicateYAMLKeysDeprecation",
                 cat("'", key, "' is given twice here, and only this one counts."), location);
  }
  if (!document.is_dict() && document.truthy())
    top.fail("A property file must be a mapping, with keys such as 'models'.");
  warn_of_section_slips(loading, document, top);

  const YamlScope scope = loading.scope(YamlScope::File::kProperties, file.project->name);
  std::vector<Entry> entries;
  for (const std::string_view section : kSections) {
    const Value& list = document[section];
    if (!list.is_list() && !list.is_none()) {
      loading.fail(cat("'", section, "' must be a list: start each entry with \"- name:\"."),
                   (top / section).location());
    }
    for (size_t index = 0; index < list.items().size(); ++index) {
      Entry entry{&file, source, section, index, list.items()[index]};
      const auto render = [&] {
        if (entry.written["name"].is_none())
          entry.place().fail(cat("Each entry of '", section, "' needs a 'name'."));
        entry.rendered = render_yaml(scope, entry.written, entry.place(),
                                     [&](KeyPath path) { return is_rendered_later(section, path); });
      };
      if (loading.attempt(render, [&] { return entry.place().location(); }))
        entries.push_back(std::move(entry));
    }
  }
  return entries;
}

void settle_declared_config(Loading& loading, Node& node, const Value& config, const YamlPlace& place) {
  node.config = loading.configs.resolve(node, config, {}, place / "config");
  node.unrendered_config = loading.configs.resolve_unrendered(node, config, {});
}

std::pair<std::span<const Value>, std::string_view> data_tests_of(const Value& owner,
                                                                  const YamlPlace& place) {
  const Value& old_spelling = owner["tests"];
  const Value& current = owner["data_tests"];
  if (old_spelling.truthy() && current.truthy()) {
    (place / "tests").fail("'tests' and 'data_tests' are one setting. Keep only 'data_tests'.");
  }
  const std::string_view key = old_spelling.truthy() ? "tests" : "data_tests";
  const Value& tests = old_spelling.truthy() ? old_spelling : current;
  if (!tests.is_list() && !tests.is_none()) (place / key).fail(cat("'", key, "' must be a list."));
  return {tests.items(), key};
}

std::string render_description(Loading& loading, std::string_view text, std::string_view package,
                               const YamlPlace& place, Strings* docs_used) {
  if (!jinja::has_markup(text)) return std::string(text);
  YamlScope scope = loading.scope(YamlScope::File::kDocs, package);
  scope.docs_used = docs_used;
  return render_yaml_string(scope, text, place / "description").str();
}

void describe(Loading& loading, Node& node, const Value& description, const YamlPlace& place) {
  node.description = description.string_or();
  if (!node.enabled() || !jinja::has_markup(node.description)) return;
  Strings docs_used;
  node.description = render_description(loading, node.description, node.package_name, place, &docs_used);
  if (node.type <= ResourceType::kSource) node.details.as_dict().set("doc_blocks", docs_used);
}

}  // namespace plait
