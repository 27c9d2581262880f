#include <algorithm>

#include "base/clock.h"
#include "load/link/linker.h"
#include "value/temporal.h"

namespace plait {
namespace {

using enum ResourceType;

void check_unique_ids(const Linker& linker) {
  const Manifest& manifest = linker.loading.manifest;
  for (const Node& node : manifest.nodes) {
    const Node* first = manifest.find(node.unique_id);
    if (first == &node) continue;
    linker.fail(node, cat("Two ", resource_section(node.type), " are named '", node.name,
                          "'. The other is at ", linker.locate(*first).describe(), ".",
                          node.is_generic_test() ? " Remove one, or give it a `name:`." : ""));
  }
}

void check_names(const Linker& linker) {
  const Manifest& manifest = linker.loading.manifest;
  const bool refuses_spaces = linker.loading.configuration.behavior("require_resource_names_without_spaces");
  std::unordered_map<std::string_view, const Node*> by_relation;
  for (const Node& node : manifest.nodes) {
    if (refuses_spaces && node.type <= kOperation && contains(node.name, " ")) {
      linker.fail(node, cat("Resource names cannot contain spaces: '", node.name, "'."));
    }
    if (node.type == kModel && !node.details["version"].is_none() &&
        manifest.find(cat("model.", node.package_name, ".", node.name)) != nullptr) {
      linker.fail(node, cat("'", node.name, "' has versions, and a file of that name that is none of them."));
    }
    if (node.type > kTest || node.relation_name.empty()) continue;
    const auto [known, is_new] = by_relation.emplace(node.relation_name, &node);
    if (is_new || known->second->unique_id == node.unique_id) continue;
    linker.fail(node, cat(node.unique_id, " and ", known->second->unique_id, " would both be built as ",
                          node.relation_name, ". Give one of them another alias or schema."));
  }
}

// dbt only warns of these, unless the project asks for more.
void check_stricter_names(const Linker& linker) {
  const Configuration& configuration = linker.loading.configuration;
  const bool needs_unique = configuration.behavior("require_unique_project_resource_names");
  const bool refuses_spaces =
      configuration.behavior("require_source_and_semantic_model_names_without_spaces");
  StringMap<const Node*> by_name;
  for (const Node& node : linker.loading.manifest.nodes) {
    if (refuses_spaces && (node.type == kSource || node.type == kSemanticModel)) {
      const std::string name = node.details["source_name"].string_or(node.name);
      if (contains(name, " ")) linker.fail(node, cat("Resource names cannot contain spaces: '", name, "'."));
    }
    if (!needs_unique || !node.is_refable() || !node.details["version"].is_none()) continue;
    const auto [known, is_new] = by_name.emplace(cat(node.package_name, ".", node.name), &node);
    if (!is_new && known->second->type != node.type)
      linker.fail(node, cat(node.unique_id, " and ", known->second->unique_id, " have the same name."));
  }
}

// Peels off the nodes that wait for nothing; whatever remains leads into a cycle.
void check_cycles(const Linker& linker) {
  const std::vector<Node>& nodes = linker.loading.manifest.nodes;
  std::vector<size_t> waiting(nodes.size());
  std::vector<NodeId> ready;
  for (const Node& node : nodes) {
    waiting[node.id] = node.parents.size();
    if (node.parents.empty()) ready.push_back(node.id);
  }
  while (!ready.empty()) {
    const NodeId done = ready.back();
    ready.pop_back();
    for (const NodeId child : nodes[done].children) {
      if (--waiting[child] == 0) ready.push_back(child);
    }
  }
  const auto is_stuck = [&](NodeId id) { return waiting[id] > 0; };
  constexpr NodeId kUnvisited = UINT32_MAX;
  std::vector<NodeId> visited_from(nodes.size(), kUnvisited);
  for (NodeId start = 0; start < nodes.size(); ++start) {
    if (!is_stuck(start)) continue;
    const auto next = [&](NodeId id) { return *std::ranges::find_if(nodes[id].parents, is_stuck); };
    NodeId at = start;
    for (; visited_from[at] == kUnvisited; at = next(at)) visited_from[at] = start;
    if (visited_from[at] != start) continue;
    std::string path = nodes[at].unique_id;
    for (NodeId step = next(at); step != at; step = next(step)) append(path, " --> ", nodes[step].unique_id);
    linker.fail(nodes[at], cat("Found a cycle: ", path, " --> ", nodes[at].unique_id));
  }
}

void warn_of_deprecations(const Linker& linker) {
  const std::vector<Node>& nodes = linker.loading.manifest.nodes;
  for (const Node& model : nodes) {
    if (model.type != kModel || model.details["deprecation_date"].is_none()) continue;
    const std::string date = model.details["deprecation_date"].str();
    const bool is_past = instant_of(parse_datetime(date).value_or(Value())).value_or(0) < now();
    const std::string fact =
        cat(model.unique_id, is_past ? ", which was deprecated on " : ", which will be deprecated on ", date,
            ".");
    if (is_past) linker.loading.warn("DeprecatedModel", "The project still has " + fact, model.location);
    for (const NodeId id : model.children) {
      if (nodes[id].type != kModel) continue;
      linker.loading.warn(is_past ? "DeprecatedReference" : "UpcomingReferenceDeprecation",
                          cat(nodes[id].unique_id, " reads ", fact), nodes[id].location);
    }
  }
}

}  // namespace

void check_graph(const Linker& linker) {
  check_unique_ids(linker);
  check_names(linker);
  check_stricter_names(linker);
  check_cycles(linker);
  warn_of_deprecations(linker);
}

}  // namespace plait
