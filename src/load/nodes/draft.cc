#include "load/nodes/draft.h"

#include <algorithm>

#include "base/path.h"
#include "load/yaml/render.h"

namespace plait {
namespace {

using enum ResourceType;

// As in dbt, setting a key to none does not undo the value that an outer layer gave it.
Value keeping_earlier_values(const Shape& shape, const Value& earlier, const Value& config) {
  if (earlier.is(config)) return config;
  Value result = config;
  for (const auto& [key, value] : earlier.entries()) {
    const Value* latest = value.is_none() ? nullptr : config.entries().lookup(key);
    if (latest == nullptr || !latest->is_none() || !shape.has(key.str())) continue;
    if (result.is(config)) result = Dict(config.entries());
    result.as_dict().put(key, value);
  }
  return result;
}

// dbt repeats these at the top level of a node.
void copy_to_details(Node& node) {
  const Value& config = node.config;
  Dict& details = node.details.as_dict();
  for (const Value& tag : config["tags"].items()) add_once(node.tags, tag.as_string());
  if (config["meta"].truthy()) details.set("meta", config["meta"]);
  if (config["group"].truthy()) details.set("group", config["group"]);
  if (node.type == kTest) return;
  details.set("docs", config["docs"]);
  if (node.type == kModel) details.set("access", config["access"]);
  if (node.type == kSeed) return;
  Dict contract = config["contract"].entries();
  contract.set("checksum", Value());
  details.set("contract", std::move(contract));
}

bool has_relation(const Loading& loading, const Node& node) {
  if (node.type != kTest) return node.type == kFunction || (node.is_refable() && !node.is_ephemeral());
  return node.config["store_failures"].truthy() ||
         loading.configuration.options.flags["store_failures"].truthy();
}

void generate_names(Loading& loading, Node& node, const Value& config) {
  node.database = generate_name(loading, NamePart::kDatabase, config["database"], node);
  const auto schema = generate_name(loading, NamePart::kSchema, config["schema"], node);
  if (!schema && loading.configuration.behavior("require_valid_schema_from_generate_schema_name")) {
    throw Error(ErrorKind::kParsing, cat("generate_schema_name gave no schema for ", node.unique_id, "."));
  }
  node.schema = schema.value_or("");
  node.alias = generate_name(loading, NamePart::kAlias, config["alias"], node).value_or("");
  if (node.type == kSnapshot) {
    if (config["target_database"].truthy()) node.database = config["target_database"].str();
    if (config["target_schema"].truthy()) node.schema = config["target_schema"].str();
  }
}

void name_relation(Loading& loading, Node& node, const Value& config) {
  // A SQLMesh model's name is that of its table.
  if (!contains(config["sqlmesh"]["name"].string_or(), ".")) generate_names(loading, node, config);
  node.relation_name = has_relation(loading, node)
                           ? loading.adapter.render_relation({node.database, node.schema, node.alias})
                           : "";
}

void render_hooks(Loading& loading, Node& node) {
  const Value config = node.config;
  for (const std::string_view moment : {"pre-hook", "post-hook"}) {
    for (const Value& hook : config[moment].items()) {
      const std::string_view sql = hook["sql"].as_string();
      if (!jinja::has_markup(sql)) continue;
      try {
        render_for_parse(*loading.services, node, {*loading.compiled_hook(sql), [](const Value&) {}});
      } catch (Error& error) {
        error.diagnostic().message += cat("\n  in a ", moment, " of ", node.location.describe());
        throw;
      }
    }
  }
}

// A package's own macro names its nodes; otherwise the root project's does, or the built-in one.
const MacroNode& naming_macro(const Manifest& manifest, NamePart part, std::string_view package) {
  static constexpr std::array<std::string_view, 3> kNames{"generate_database_name", "generate_schema_name",
                                                          "generate_alias_name"};
  const std::string_view name = kNames[static_cast<size_t>(part)];
  for (const std::string_view owner :
       {package, std::string_view(manifest.root_package), std::string_view("dbt")}) {
    if (const MacroNode* macro = manifest.macros.find(owner, name)) return *macro;
  }
  throw Error(cat("The macro ", name, " is missing."));
}

}  // namespace

Strings make_fqn(const Project& project, std::string_view path, std::string_view name) {
  Strings fqn{project.name};
  const std::string_view folder = parent_path(path);
  if (!folder.empty()) {
    for (std::string& part : split(folder, '/')) fqn.push_back(std::move(part));
  }
  fqn.emplace_back(name);
  return fqn;
}

Node start_node(Loading& loading, ResourceType type, const Project& project, std::string_view name,
                std::string path, std::string original_file_path, Strings fqn) {
  Node node;
  node.type = type;
  node.name = node.alias = name;
  node.package_name = project.name;
  node.unique_id = cat(resource_type_name(type), ".", project.name, ".", name);
  node.path = std::move(path);
  node.original_file_path = std::move(original_file_path);
  node.fqn = std::move(fqn);
  if (!loading.adapter.default_database().empty()) node.database = loading.adapter.default_database();
  node.schema = loading.adapter.default_schema();
  node.details = Value::dict();
  try {
    node.config = loading.configs.resolve(node, {}, {}, {});
  } catch (const Error&) {
    node.config = config_shape(type).defaults();  // Reported when its config is settled.
  }
  return node;
}

std::optional<std::string> generate_name(Loading& loading, NamePart part, const Value& custom,
                                         const Node& node) {
  const MacroNode& macro = naming_macro(loading.manifest, part, node.package_name);
  const Value name = call_naming_macro(*loading.services, macro, custom, node);
  if (name.is_none()) return std::nullopt;
  return std::string(trim(name.str()));
}

void settle_config(Loading& loading, Draft& draft, const ConfigProperties& properties,
                   const YamlPlace& place) {
  Node& node = draft.node;
  Value rendered = properties.rendered;
  Value unrendered = rendered;
  const bool keeps_written = loading.configuration.behavior("state_modified_compare_more_unrendered_values");
  if (node.is_python && node.type == kModel) {
    rendered = unrendered = merged(Value::dict({{"materialized", "table"}}), rendered);
  }
  if (keeps_written && properties.unrendered.truthy())
    unrendered = merge_deeply(rendered, properties.unrendered);
  const Value& calls =
      keeps_written && draft.call_as_written.truthy() ? draft.call_as_written : node.config_call_dict;

  const Value config = loading.configs.resolve(node, rendered, node.config_call_dict, place);
  node.config = keeping_earlier_values(config_shape(node.type), node.config, config);
  node.unrendered_config = loading.configs.resolve_unrendered(node, unrendered, calls);
  copy_to_details(node);
  name_relation(loading, node, config);
  if (node.type != kTest) render_hooks(loading, node);
}

void render_draft(Loading& loading, Draft& draft, const jinja::Program& program) {
  Node& node = draft.node;
  const auto on_config = [&](const Value& call) {
    const Shape& shape = config_shape(node.type);
    const Location here = jinja::current_location();
    loading.warn_of_slips(shape, call, YamlPlace::at(here));
    add_config_call(node.config_call_dict, call);
    node.location = here.file == node.location.file ? here : node.location;
  };
  render_for_parse(*loading.services, node, {program, on_config});
}

void add_dependency(Loading& loading, Node& node, std::string_view expression, const YamlPlace& place) {
  try {
    const jinja::ProgramRef program = jinja::compile(cat("{{ ", expression, " }}"), "YAML");
    render_for_parse(*loading.services, node, {*program, [](const Value&) {}});
  } catch (Error& error) {
    error.diagnostic().location = place.location();
    throw;
  }
}

}  // namespace plait
