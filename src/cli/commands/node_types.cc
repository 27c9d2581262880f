#include "cli/commands/node_types.h"

#include <algorithm>

namespace plait {
namespace {

using enum ResourceType;
using Types = std::vector<ResourceType>;

NodeTest of_types(const Flags& flags, const Types& usual, Types types) {
  const Strings named = flags.words("resource_types");
  const Strings excluded = flags.words("exclude_resource_types");
  std::erase_if(types, [&](ResourceType type) {
    const std::string_view name = resource_type_name(type);
    const bool by_default =
        (named.empty() || includes(named, "default")) && std::ranges::count(usual, type) > 0;
    return includes(excluded, name) || !(by_default || includes(named, name) || includes(named, "all"));
  });
  return [types = std::move(types)](const Node& node) { return std::ranges::count(types, node.type) > 0; };
}

Types types_of(Command command, const Flags& flags) {
  if (flags.on("inline")) return {kSqlOperation};
  switch (command) {
    case Command::kRun:
      return {kModel};
    case Command::kTest:
      return {kTest, kUnitTest};
    case Command::kSeed:
      return {kSeed};
    case Command::kSnapshot:
      return {kSnapshot};
    case Command::kBuild:
      return {kModel, kSeed, kSnapshot, kTest, kUnitTest, kFunction, kSavedQuery, kExposure};
    case Command::kClone:
      return {kModel, kSeed, kSnapshot};
    case Command::kFreshness:
      return {kSource};
    case Command::kDocsGenerate:
      return {kModel, kSeed, kSnapshot, kTest, kAnalysis, kOperation, kFunction, kSource};
    default:
      return {kModel, kSeed, kSnapshot, kTest, kAnalysis, kOperation, kFunction};
  }
}

bool has_threshold(const Node& source) {
  const auto is_set = [](const Value& limit) {
    return !limit["count"].is_none() && !limit["period"].is_none();
  };
  const Value& freshness = source.details["freshness"];
  return is_set(freshness["warn_after"]) || is_set(freshness["error_after"]);
}

bool is_blank(const Node& node) {
  if (!is_parsed_node(node) || node.type == kSeed || node.is_generic_test()) return false;
  return !node.code.file || trim(node.code.text()).empty();
}

}  // namespace

NodeTest nodes_to_list(const Flags& flags) {
  if (flags.on("models")) return of_types(flags, {kModel}, {kModel});
  const Types usual{kModel,    kSeed,   kSnapshot,      kTest,       kFunction, kSource,
                    kExposure, kMetric, kSemanticModel, kSavedQuery, kUnitTest};
  Types all = usual;
  all.push_back(kAnalysis);
  return of_types(flags, usual, all);
}

NodeTest nodes_to_run(Command command, const Flags& flags) {
  const Types types = types_of(command, flags);
  const bool selects = flags.on("select") || flags.on("exclude") || flags.on("selector");
  return [command, selects, has_type = of_types(flags, types, types)](const Node& node) {
    if (command == Command::kFreshness) return has_type(node) && has_threshold(node);
    if (node.type == kSource) return selects && has_type(node);
    return has_type(node) && (command == Command::kDocsGenerate || !is_blank(node));
  };
}

}  // namespace plait
