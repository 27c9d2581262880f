#include "analysis/relation_index.h"

#include <algorithm>

#include "adapter/relation.h"

namespace plait {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  return equals_ignoring_case(without_quotes(a), without_quotes(b));
}

}  // namespace

std::string_view without_quotes(std::string_view name) {
  const bool quoted = name.size() > 1 && name.front() == name.back() && (name[0] == '"' || name[0] == '`');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

RelationIndex::RelationIndex(const Manifest& manifest, std::string default_database)
    : default_database_(std::move(default_database)) {
  for (const Node& node : manifest.nodes) {
    if (!node.is_refable() && node.type != ResourceType::kSource && node.type != ResourceType::kFunction)
      continue;
    const std::string name = node.is_ephemeral() ? ephemeral_cte_name(node.alias) : node.alias;
    by_identifier_[to_lower(without_quotes(name))].push_back(&node);
  }
}

std::vector<const Node*> RelationIndex::matches(const Strings& name) const {
  const auto found =
      name.empty() ? by_identifier_.end() : by_identifier_.find(to_lower(without_quotes(name.back())));
  if (found == by_identifier_.end() || name.size() > 3) return {};
  std::vector<const Node*> nodes = found->second;
  std::erase_if(nodes, [&](const Node* node) {
    if (node->is_ephemeral() || name.size() == 1) return !node->is_ephemeral() || name.size() != 1;
    const std::string& database = name.size() == 3 ? name.front() : default_database_;
    const bool anywhere = !node->database || database.empty();
    return !same_name(node->schema, name[name.size() - 2]) ||
           !(anywhere || same_name(*node->database, database));
  });
  return nodes;
}

const Node* RelationIndex::find_table(const Strings& name, const Node& reader) const {
  const auto rank = [&](const Node* node) {
    return std::tuple(std::ranges::count(reader.parents, node->id) > 0 && node->alias == name.back(),
                      std::ranges::count(reader.parents, node->id) > 0, node->id == reader.id,
                      node->is_refable());
  };
  const Node* best = nullptr;
  for (const Node* node : matches(name)) {
    if (node->type != ResourceType::kFunction && (best == nullptr || rank(node) > rank(best))) best = node;
  }
  return best;
}

const Node* RelationIndex::find_function(const Strings& name) const {
  const std::vector<const Node*> nodes = matches(name);
  const auto found = std::ranges::find(nodes, ResourceType::kFunction, &Node::type);
  return found == nodes.end() ? nullptr : *found;
}

const Node* RelationIndex::builder_of(const Node& source) const {
  const std::vector<const Node*> nodes =
      matches({source.database.value_or(default_database_), source.schema, source.alias});
  const auto found = std::ranges::find_if(nodes, &Node::is_refable);
  return found == nodes.end() ? nullptr : *found;
}

}  // namespace plait
