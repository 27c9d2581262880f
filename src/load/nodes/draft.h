#pragma once

#include "load/loading.h"

namespace plait {

struct Entry;
struct SqlmeshFacts;

// A node while it is being loaded.
struct Draft {
  Node node;
  Value call_as_written;          // Its first config() call, unrendered; or None.
  const Entry* origin = nullptr;  // The entry of a property file that declares it, if one does.
  bool absorbed = false;          // It lives on elsewhere, as a model's version or a function's overload.
  std::shared_ptr<SqlmeshFacts> sqlmesh;  // If its code is SQLMesh's.
};

// A node with its identity, the target's schema and the config of its folder.
Node start_node(Loading& loading, ResourceType type, const Project& project, std::string_view name,
                std::string path, std::string original_file_path, Strings fqn);

// The package, the folders of `path`, and `name`.
Strings make_fqn(const Project& project, std::string_view path, std::string_view name);

// A config from a property file.
struct ConfigProperties {
  Value rendered;
  Value unrendered;
};

// Works out the config from all its layers, and all that follows from it: tags, the relation's name,
// and what its hooks depend on.
void settle_config(Loading& loading, Draft& draft, const ConfigProperties& properties,
                   const YamlPlace& place);

enum class NamePart : uint8_t { kDatabase, kSchema, kAlias };

// What the project's generate_database_name, generate_schema_name or generate_alias_name gives.
std::optional<std::string> generate_name(Loading& loading, NamePart part, const Value& custom,
                                         const Node& node);

// Renders `program` for its refs, sources and config() calls.
void render_draft(Loading& loading, Draft& draft, const jinja::Program& program);

// Adds the refs and sources in an expression, such as `ref('orders')`, to those of `node`.
void add_dependency(Loading& loading, Node& node, std::string_view expression, const YamlPlace& place);

}  // namespace plait
