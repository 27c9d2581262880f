#pragma once

#include <map>

#include "adapter/adapter.h"
#include "load/yaml/shape.h"
#include "manifest/node.h"
#include "manifest/project.h"

namespace plait {

// Lays `layer` over `config`: tags and hooks add up, `meta` and its kin merge, the rest is replaced.
void apply_config_layer(const Shape& shape, Dict& config, const Value& layer);

// Adds one config() call to those before it.
void add_config_call(Value& calls, const Value& call);

const Shape& config_shape(ResourceType type);

// A node's config from its layers, weakest first: defaults, its package's dbt_project.yml, its
// properties, its config() calls, and for a package's node the root project's dbt_project.yml.
class ConfigLayers {
 public:
  ConfigLayers(const Configuration& configuration, const ProjectRules& rules);

  // Nodes of a folder with nothing of their own share one result.
  Value resolve(const Node& node, const Value& properties, const Value& calls, const YamlPlace& place) const;
  // The same layers as written, each key simply replaced.
  Value resolve_unrendered(const Node& node, const Value& properties, const Value& calls) const;

  // The paths that dbt_project.yml configures and that lead to none of these nodes.
  Strings unused_paths(std::initializer_list<const std::vector<Node>*> node_lists) const;

 private:
  // A project, folder or node, as a key in dbt_project.yml.
  struct Level {
    const Level* parent = nullptr;
    Value own;         // The settings at this level alone.
    Value inherited;   // With those of the levels above.
    Value unrendered;  // Likewise, as written.
    Value finished;    // `inherited` with defaults and checks, or None where they fail.
    std::map<std::string, Level, std::less<>> children;
  };
  using Trees = std::array<Level, static_cast<size_t>(ResourceType::kGroup) + 1>;

  void build(Level& level, ResourceType type, const Value& rendered, const Value& written) const;
  const Level& deepest(std::string_view project, const Node& node) const;
  void apply_root_levels(const Level& level, const Shape& shape, Dict& config) const;
  void apply(const Shape& shape, Dict& config, const Value& layer) const;

  const Configuration& configuration_;
  const ProjectRules& rules_;
  StringMap<Trees> trees_;
};

}  // namespace plait
