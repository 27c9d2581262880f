#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "base/text.h"
#include "value/value.h"

namespace plait {

using NodeId = uint32_t;   // An index into Manifest::nodes.
using MacroId = uint32_t;  // An index into MacroIndex::all.

enum class ResourceType : uint8_t {
  kModel,
  kSeed,
  kSnapshot,
  kTest,
  kAnalysis,
  kOperation,     // An on-run-start or on-run-end hook.
  kSqlOperation,  // --inline
  kFunction,
  kSource,
  kExposure,
  kMetric,
  kSemanticModel,
  kSavedQuery,
  kUnitTest,
  kGroup,
};

std::string_view resource_type_name(ResourceType type);  // "model", "semantic_model"

// The key of dbt_project.yml and of property files for this type: "models", "data_tests".
std::string_view resource_section(ResourceType type);

// Whether version `a` comes before `b`: by number where both are numbers, and otherwise by text.
bool version_precedes(const Value& a, const Value& b);

struct RefCall {
  std::string name;
  std::string package;  // Empty when not given.
  Value version;
  Location location;
};

struct SourceCall {
  std::string source_name;
  std::string table_name;
  Location location;
};

// Everything in the graph. The fields have the names that they have in manifest.json.
struct Node {
  NodeId id = 0;
  ResourceType type = ResourceType::kModel;
  std::string unique_id;
  std::string name;
  std::string package_name;
  std::string path;
  std::string original_file_path;  // Relative to its package.
  std::string patch_path;          // "package://models/schema.yml", or empty.
  Strings fqn;
  Strings tags;
  std::string description;
  std::string checksum;  // SHA-256, or empty.

  std::optional<std::string> database;
  std::string schema;
  std::string alias;          // A source's identifier.
  std::string relation_name;  // Empty where there is no relation.

  // Dicts. Nodes may share them, so they are never changed once set.
  Value config;
  Value unrendered_config;
  Value config_call_dict;  // What its config() calls gave, or None.
  Value columns;
  // The fields that only some types have, as manifest.json has them: version, access, constraints,
  // test_metadata, column_name, attached_node, source_name, freshness, given, expect, root_path, ...
  Value details;

  SourceSlice code;  // raw_code
  bool is_python = false;
  Location location;  // Where it is declared.

  // What its parse-time render called.
  std::vector<RefCall> refs;
  std::vector<SourceCall> sources;
  std::vector<RefCall> metrics;
  std::vector<RefCall> functions;
  std::vector<MacroId> macros;  // depends_on.macros
  Value vars_read;              // A dict of the project vars that it read, or None.

  std::vector<NodeId> parents;  // depends_on.nodes
  std::vector<NodeId> children;

  bool enabled() const { return config["enabled"].is_none() || config["enabled"].truthy(); }
  std::string_view materialized() const;  // Empty for types that have none.
  bool is_ephemeral() const { return materialized() == "ephemeral"; }
  bool is_generic_test() const { return details["test_metadata"].is_dict(); }
  bool is_latest_version() const { return details["version"] == details["latest_version"]; }
  // A model, seed or snapshot.
  bool is_refable() const { return type <= ResourceType::kSnapshot; }
};

}  // namespace plait
