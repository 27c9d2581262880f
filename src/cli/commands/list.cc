#include <algorithm>

#include "cli/command_call.h"
#include "cli/commands/commands.h"
#include "cli/commands/node_types.h"
#include "cli/embedding.h"
#include "cli/output/node_events.h"

namespace plait {
namespace {

using Type = ResourceType;

// The text that selects it.
std::string selector_of(const Node& node) {
  if (node.type <= Type::kFunction) return join(node.fqn, ".");
  return cat(resource_type_name(node.type), ":", node.package_name, ".",
             node.type == Type::kUnitTest ? name_with_version(node, "_") : table_name(node));
}

std::string json_of(const Manifest& manifest, const Node& node, const Strings& keys,
                    const ArtifactSecrets& secrets) {
  static const Strings kUsualKeys{"alias",    "name",   "package_name",  "depends_on",  "direct_parents",
                                  "tags",     "config", "resource_type", "source_name", "original_file_path",
                                  "unique_id"};
  const Value all = node_to_value(manifest, node, nullptr, NodeShape::kManifest);
  if (node.type == Type::kModel) all.as_dict().set("direct_parents", all["depends_on"]["nodes"]);
  secrets.mask_node(all);
  Dict shown;
  for (const auto& [key, value] : all.entries()) {
    if (keys.empty() && includes(kUsualKeys, key.as_string())) shown.put(key, value);
  }
  for (const std::string& key : keys) {
    const Value* value = &all;
    for (const std::string& part : split(key, '.')) value = &(*value)[part];
    if (!value->is_none() || all.entries().contains(key)) shown.set(key, *value);
  }
  // Through the artifacts' writer, which knows dates.
  std::string compact;
  JsonWriter(compact).value(std::move(shown));
  return to_json(parse_json(compact));
}

}  // namespace

bool parse_project(CommandCall& call) {
  hand_over_manifest(call.snapshot());
  call.write_manifest_if_wanted();
  return true;
}

bool list_nodes(CommandCall& call) {
  const Flags& flags = call.flags();
  const Manifest& manifest = call.snapshot().manifest;
  std::vector<NodeId> selected = call.select(nodes_to_list(flags));
  call.write_manifest_if_wanted();
  if (selected.empty()) call.reporter().warn(make_warning("NoNodesSelected", "No nodes selected!"));
  std::ranges::sort(selected, {}, [&](NodeId id) { return std::string_view(manifest.nodes[id].unique_id); });

  const std::string form = flags.text("output");
  const Strings keys = flags.words("output_keys");
  const auto line_of = [&](const Node& node) {
    if (form == "json") return json_of(manifest, node, keys, call.secrets());
    if (form == "path") return node.original_file_path;
    return form == "name" ? table_name(node) : selector_of(node);
  };
  Strings lines;
  for (const NodeId id : selected) {
    call.log().emit({"PrintEvent", "Z052", Level::kInfo, EventKind::Role::kResult},
                    lines.emplace_back(line_of(manifest.nodes[id])));
  }
  hand_over_lines(lines);
  return true;
}

}  // namespace plait
