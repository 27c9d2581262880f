#include "load/properties/exposures.h"

#include <algorithm>

#include "load/yaml/render.h"

namespace plait {
namespace {

Value read_owned(const Entry& entry, std::string_view shape) {
  Value record = Shape::named(shape).conform(entry.rendered, entry.place());
  if (record["owner"]["name"].is_none() && record["owner"]["email"].is_none()) {
    (entry.place() / "owner").fail("An owner needs a 'name' or an 'email'.");
  }
  return record;
}

}  // namespace

Draft make_exposure(Loading& loading, const Entry& entry) {
  const YamlPlace place = entry.place();
  const Value exposure = read_owned(entry, "exposure");
  Draft draft = entry.declare(loading, ResourceType::kExposure, exposure["name"].as_string());
  Node& node = draft.node;
  settle_declared_config(loading, node, exposure["config"], place);

  const Value& project_wide = entry.project().settings["exposures"];
  Dict meta;
  for (const Value* owner : {&project_wide, &exposure, &std::as_const(node.config)}) {
    meta.update((*owner)["meta"].entries());
    for (const std::string& tag : (*owner)["tags"].strings()) add_once(node.tags, tag);
  }
  std::ranges::sort(node.tags);
  node.config = merged(node.config, Value::dict({{"tags", node.tags}, {"meta", std::move(meta)}}));
  for (const std::string_view key : {"type", "owner", "label", "maturity", "url"}) {
    node.details.as_dict().set(key, exposure[key]);
  }
  node.details.as_dict().set("meta", node.config["meta"]);
  describe(loading, node, exposure["description"], place);
  const std::span<const Value> needs = exposure["depends_on"].items();
  for (size_t i = 0; i < needs.size(); ++i)
    add_dependency(loading, node, needs[i].as_string(), place / "depends_on" / i);
  node.macros.clear();
  return draft;
}

Draft make_group(Loading& loading, const Entry& entry) {
  const Value group = read_owned(entry, "group");
  Draft draft = entry.declare(loading, ResourceType::kGroup, group["name"].as_string());
  Node& node = draft.node;
  node.config = loading.configs.resolve(node, group["config"], {}, entry.place() / "config").deep_copy();
  // dbt gives a group the project's settings for models, all but these.
  for (const std::string_view hook : {"pre-hook", "post-hook"}) node.config.as_dict().take(hook);
  node.description = group["description"].string_or();
  node.details.as_dict().set("owner", group["owner"]);
  return draft;
}

}  // namespace plait
