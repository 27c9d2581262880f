#pragma once

#include <array>

#include "manifest/manifest.h"
#include "manifest/project.h"
#include "value/json.h"

namespace plait {

// What compiling and running add to a node.
struct CompiledNode {
  struct Cte {
    std::string id;
    std::string sql;
  };
  bool compiled = false;
  std::string code;
  std::string compiled_path;
  std::string build_path;
  std::vector<Cte> extra_ctes;
  std::vector<MacroId> macros;  // Those called only once `execute` is true.
  size_t hook_position = 0;     // From 1, among the hooks of its kind that ran.
};

enum class NodeShape : uint8_t {
  kManifest,  // As in manifest.json, and in `graph`.
  kContext,   // As `model` in a template: without the fields that are None.
};

// `compiled` may be null.
void describe_node(const Manifest& manifest, const Node& node, const CompiledNode* compiled, DataSink& sink);
Value node_to_value(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                    NodeShape shape);
// One entry of that dict, without making the rest; nullopt when it has none of that name.
std::optional<Value> node_field(const Manifest& manifest, const Node& node, const CompiledNode* compiled,
                                NodeShape shape, std::string_view name);

inline constexpr std::array<std::string_view, 9> kManifestSections{
    "exposures", "functions",       "groups",        "metrics",   "nodes",
    "sources",   "semantic_models", "saved_queries", "unit_tests"};

// The key of manifest.json that holds nodes of this type: "nodes", "sources", "unit_tests".
std::string_view manifest_section(ResourceType type);

// The fields of `metadata` that every artifact has. `schema` is like "manifest/v12".
void describe_artifact_metadata(const Configuration& configuration, std::string_view schema, DataSink& sink,
                                const Value& more_env = {});

// What the semantic layer reads, and its description of a model's table.
Value semantic_manifest(const Manifest& manifest);
Value node_relation(const Node& model);

std::string manifest_text(const Configuration& configuration, const Manifest& manifest);

// Writes manifest.json and semantic_manifest.json. `compiled` is empty, or indexed by NodeId.
void write_manifest(const Configuration& configuration, const Manifest& manifest,
                    std::span<const CompiledNode> compiled);

}  // namespace plait
