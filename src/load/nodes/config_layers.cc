#include "load/nodes/config_layers.h"

#include <algorithm>
#include <set>

#include "load/yaml/render.h"
#include "value/temporal.h"

namespace plait {
namespace {

using enum ResourceType;

List as_items(const Value& value) {
  if (value.is_sequence()) return value.as_list();
  return value.is_missing() ? List{} : List{value};
}

Value joined(const Value& earlier, const Value& later) {
  List items = as_items(earlier);
  for (Value& item : as_items(later)) items.push_back(std::move(item));
  return Value::list(std::move(items));
}

// "+select" adds grantees, and "select" replaces them.
Value merge_grants(const Value& earlier, const Value& later) {
  Dict grants = earlier.entries();
  for (const auto& [key, grantees] : later.entries()) {
    const std::string written = key.str();
    const std::string privilege = written.substr(std::min(written.find_first_not_of('+'), written.size()));
    grants.set(privilege, joined(privilege == written ? Value() : grants[privilege], grantees));
  }
  return grants;
}

std::string_view canonical_key(std::string_view key) {
  key = trim(key);
  if (key == "pre_hook") return "pre-hook";
  return key == "post_hook" ? "post-hook" : key;
}

// A key with a mapping is a folder, unless it starts with "+".
Value settings_at(const Value& level) {
  Dict settings;
  for (const auto& [key, value] : level.entries()) {
    const std::string name = key.str();
    if (name.starts_with('+')) {
      settings.set(trim(std::string_view(name).substr(1)), value);
    } else if (!value.is_dict()) {
      settings.set(name, value);
    }
  }
  return settings;
}

void settle_test(Dict& config, const YamlPlace& place) {
  const std::string severity = to_lower(config["severity"].str());
  if (severity != "warn" && severity != "error") {
    place.fail(cat("'severity' must be warn or error, not '", config["severity"].str(), "'."));
  }
  const Value form = config["store_failures_as"];
  const Value store = config["store_failures"];
  if (!form.is_none()) {
    config.set("store_failures", form.as_string() != "ephemeral");
  } else if (!store.is_none()) {
    config.set("store_failures_as", store.truthy() ? "table" : "ephemeral");
  }
}

Value finish(ResourceType type, Dict layers, const YamlPlace& place) {
  if (type == kModel && layers["freshness"]["build_after"].is_none()) layers.take("freshness");
  if (layers["static_analysis"].is_bool()) {
    layers.set("static_analysis", layers["static_analysis"].truthy() ? "on" : "off");
  }
  Value finished = config_shape(type).conform(std::move(layers), place);
  Dict& config = finished.as_dict();
  const Value& fixed = config_shape(type).defaults()["materialized"];
  if ((type == kTest || type == kSeed) && config["materialized"] != fixed) {
    place.fail(cat("A ", fixed.str(), " cannot be materialized as '", config["materialized"].str(), "'."));
  }
  if (type == kTest) settle_test(config, place);
  if (config["begin"].is_string() && config["incremental_strategy"] == Value("microbatch")) {
    if (std::optional<Value> begin = parse_datetime(config["begin"].as_string())) config.set("begin", *begin);
  }
  return finished;
}

}  // namespace

const Shape& config_shape(ResourceType type) {
  static const auto kShapes = [] {
    std::array<const Shape*, static_cast<size_t>(kGroup) + 1> shapes{};
    for (size_t i = 0; i < shapes.size(); ++i) {
      shapes[i] = &Shape::named(cat(resource_type_name(static_cast<ResourceType>(i)), "_config"));
    }
    return shapes;
  }();
  return *kShapes[static_cast<size_t>(type)];
}

void apply_config_layer(const Shape& shape, Dict& config, const Value& layer) {
  for (const auto& [written_key, written] : layer.entries()) {
    const std::string text = written_key.str();
    const std::string_view key = canonical_key(text);
    const bool is_bare_switch = key == "latest_version_pointer" && written.is_bool();
    const Value value = is_bare_switch ? Value::dict({{"enabled", written}}) : written;
    const Shape::Merge merge = shape.merge_of(key);
    if (merge == Shape::Merge::kAppend) {
      config.set(key, joined(config[key], value));
    } else if (merge == Shape::Merge::kReplace || (!value.is_dict() && !value.is_missing())) {
      config.set(key, value);
    } else {
      config.set(key, merge == Shape::Merge::kGrants ? merge_grants(config[key], value)
                                                     : merged(config[key], value));
    }
  }
}

void add_config_call(Value& calls, const Value& call) {
  if (calls.is_none()) calls = Value::dict();
  Dict& all = calls.as_dict();
  const Shape& shape = config_shape(kSnapshot);
  for (const auto& [written_key, written] : call.entries()) {
    const std::string text = written_key.str();
    const std::string_view key = canonical_key(text);
    const Value value = written.deep_copy();
    const Value* earlier = all.find(key);
    const Shape::Merge merge = shape.merge_of(key);
    if (earlier != nullptr && merge == Shape::Merge::kAppend) {
      all.set(key, joined(*earlier, value));
    } else if (earlier != nullptr && value.is_dict() && merge == Shape::Merge::kGrants) {
      // The "+" must last until the calls meet the project's grants.
      all.set(key, merge_deeply(value, *earlier));
    } else if (earlier != nullptr && value.is_dict() &&
               (merge == Shape::Merge::kUpdate || key == "snapshot_meta_column_names")) {
      all.set(key, merged(*earlier, value));
    } else {
      all.set(key, value);
    }
  }
}

ConfigLayers::ConfigLayers(const Configuration& configuration, const ProjectRules& rules)
    : configuration_(configuration), rules_(rules) {
  const bool analyses_have_section = configuration.behavior("require_corrected_analysis_fqns");
  for (const Project& project : configuration.projects) {
    Trees& trees = trees_[project.name];
    for (size_t i = 0; i < trees.size(); ++i) {
      const auto type = static_cast<ResourceType>(i);
      const bool uses_models = type == kGroup || (type == kAnalysis && !analyses_have_section);
      const std::string_view section = uses_models ? "models" : resource_section(type);
      build(trees[i], type, project.settings[section],
            project.unrendered[type == kFunction ? "models" : section]);
    }
  }
}

void ConfigLayers::apply(const Shape& shape, Dict& config, const Value& layer) const {
  Value adapted = rules_.without_aliases(layer);
  for (const std::string_view key : rules_.merged_configs) {
    if (config[key].is_dict() && adapted[key].is_dict())
      adapted = merged(adapted, Value::dict({{key, merged(config[key], adapted[key])}}));
  }
  apply_config_layer(shape, config, adapted);
}

void ConfigLayers::build(Level& level, ResourceType type, const Value& rendered, const Value& written) const {
  level.own = settings_at(rendered);
  const Level none{};
  const Level& parent = level.parent != nullptr ? *level.parent : none;
  Dict inherited = parent.inherited.entries();
  apply(config_shape(type), inherited, level.own);
  level.unrendered = merged(parent.unrendered, settings_at(written));
  try {
    level.finished = finish(type, inherited, {});
  } catch (const Error&) {
    level.finished = Value();  // A later layer may yet put it right.
  }
  level.inherited = std::move(inherited);
  // A function's two trees come from different sections, so either may go deeper.
  const Value levels = type == kFunction ? merged(written, rendered) : rendered;
  for (const auto& [key, value] : levels.entries()) {
    if (!value.is_dict() || !key.is_string() || key.as_string().starts_with('+')) continue;
    Level& child = level.children[key.str()];
    child.parent = &level;
    build(child, type, rendered[key.as_string()], written[key.as_string()]);
  }
}

const ConfigLayers::Level& ConfigLayers::deepest(std::string_view project, const Node& node) const {
  const Level* level = &trees_.find(project)->second[static_cast<size_t>(node.type)];
  for (const std::string& part : node.fqn) {
    const auto child = level->children.find(part);
    if (child == level->children.end()) break;
    level = &child->second;
  }
  return *level;
}

void ConfigLayers::apply_root_levels(const Level& level, const Shape& shape, Dict& config) const {
  if (level.parent != nullptr) apply_root_levels(*level.parent, shape, config);
  apply(shape, config, level.own);
}

Value ConfigLayers::resolve(const Node& node, const Value& properties, const Value& calls,
                            const YamlPlace& place) const {
  const Level& own = deepest(node.package_name, node);
  const std::string& root_name = configuration_.root().name;
  const Level* root = node.package_name == root_name ? nullptr : &deepest(root_name, node);
  const bool has_more =
      properties.truthy() || calls.truthy() || (root != nullptr && root->inherited.truthy());
  if (!has_more && !own.finished.is_none()) return own.finished;

  const Shape& shape = config_shape(node.type);
  Dict layers = own.inherited.entries();
  apply(shape, layers, properties);
  apply(shape, layers, calls);
  if (root != nullptr) apply_root_levels(*root, shape, layers);
  return finish(node.type, std::move(layers), place);
}

Value ConfigLayers::resolve_unrendered(const Node& node, const Value& properties, const Value& calls) const {
  const Value& own = deepest(node.package_name, node).unrendered;
  const std::string& root_name = configuration_.root().name;
  const bool is_root = node.package_name == root_name;
  if (is_root && !properties.truthy() && !calls.truthy()) return own;
  Dict layers = own.entries();
  layers.update(properties.entries());
  layers.update(calls.entries());
  if (!is_root) layers.update(deepest(root_name, node).unrendered.entries());
  return layers;
}

Strings ConfigLayers::unused_paths(std::initializer_list<const std::vector<Node>*> node_lists) const {
  const std::string& root_name = configuration_.root().name;
  std::set<const Level*> used;
  for (const std::vector<Node>* nodes : node_lists) {
    for (const Node& node : *nodes) {
      const Level* level = &deepest(root_name, node);
      while (level != nullptr && used.insert(level).second) level = level->parent;
    }
  }
  Strings unused;
  const auto visit = [&](const auto& self, const Level& level, const std::string& path) -> void {
    if (level.own.truthy() && level.parent != nullptr && !used.contains(&level)) unused.push_back(path);
    for (const auto& [name, child] : level.children) self(self, child, cat(path, ".", name));
  };
  for (const ResourceType type : {kModel, kSeed, kSnapshot, kTest, kFunction, kSource, kExposure, kMetric,
                                  kSemanticModel, kSavedQuery, kUnitTest}) {
    visit(visit, trees_.find(root_name)->second[static_cast<size_t>(type)],
          std::string(resource_section(type)));
  }
  return unused;
}

}  // namespace plait
