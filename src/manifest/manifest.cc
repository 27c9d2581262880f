#include "manifest/manifest.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace plait {

void Manifest::index() {
  by_unique_id_.clear();
  by_name_.clear();
  by_unique_id_.reserve(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    Node& node = nodes[id];
    node.id = id;
    by_unique_id_.emplace(node.unique_id, id);
    if (node.type != ResourceType::kTest) by_name_.emplace(node.name, id);
    if (const Value& dotted = node.config["sqlmesh"]["name"];
        node.is_refable() && dotted.is_string() && dotted != node.name)
      by_name_.emplace(dotted.as_string(), id);
  }
}

void Manifest::index_docs() {
  docs_by_name_.clear();
  for (uint32_t i = 0; i < docs.size(); ++i) docs_by_name_.emplace(docs[i].name, i);
}

const Node* Manifest::find(std::string_view unique_id) const {
  const auto found = by_unique_id_.find(unique_id);
  return found == by_unique_id_.end() ? nullptr : &nodes[found->second];
}

template <typename Candidate>
const Candidate* Manifest::nearest(const std::vector<const Candidate*>& candidates, std::string_view name,
                                   std::string_view package, std::string_view from) const {
  // Of a model and a seed with one name, dbt takes the later.
  const auto within = [&](std::string_view wanted) {
    const Candidate* last = nullptr;
    for (const Candidate* candidate : candidates) {
      if (candidate->package_name == wanted) last = std::max(last, candidate);
    }
    return last;
  };
  if (!package.empty()) return within(package);
  if (const Candidate* first = within(prefer_own_package ? from : root_package)) return first;
  if (const Candidate* second = within(prefer_own_package ? root_package : from)) return second;
  if (candidates.empty()) return nullptr;

  Strings packages;
  for (const Candidate* candidate : candidates) add_once(packages, candidate->package_name);
  if constexpr (std::is_same_v<Candidate, Node>) {
    if (packages.size() > 1 && candidates.front()->is_refable()) {
      std::ranges::sort(packages);
      throw Error(cat("'", name, "' is ambiguous: the packages ", join(packages, " and "),
                      " each have one. Name the package, as in ref('", packages.front(), "', '", name,
                      "')."));
    }
  }
  return *std::ranges::min_element(candidates);
}

const Node* Manifest::search(std::string_view name, std::string_view package, std::string_view from,
                             const auto& matches) const {
  std::vector<const Node*> candidates;
  for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
    if (matches(nodes[at->second])) candidates.push_back(&nodes[at->second]);
  }
  return nearest(candidates, name, package, from);
}

const Node* Manifest::find_ref(const RefCall& call, std::string_view from) const {
  return search(call.name, call.package, from, [&](const Node& node) {
    if (!node.is_refable()) return false;
    if (!call.version.truthy()) return node.is_latest_version();
    return node.details["version"].string_or() == call.version.str();
  });
}

const Node* Manifest::find_source(std::string_view source_name, std::string_view table_name,
                                  std::string_view from) const {
  return search(table_name, {}, from, [&](const Node& node) {
    return node.type == ResourceType::kSource && node.details["source_name"].as_string() == source_name;
  });
}

const Node* Manifest::find_named(ResourceType type, const RefCall& call, std::string_view from) const {
  return search(call.name, call.package, from, [&](const Node& node) { return node.type == type; });
}

const DocBlock* Manifest::find_doc(std::string_view name, std::string_view package,
                                   std::string_view from) const {
  std::vector<const DocBlock*> candidates;
  for (auto [at, end] = docs_by_name_.equal_range(name); at != end; ++at) {
    candidates.push_back(&docs[at->second]);
  }
  return nearest(candidates, name, package, from);
}

}  // namespace plait
