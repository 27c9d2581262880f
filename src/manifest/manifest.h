#pragma once

#include "manifest/macro_index.h"
#include "manifest/node.h"

namespace plait {

struct DocBlock {
  std::string unique_id;
  std::string name;
  std::string package_name;
  std::string path;
  std::string original_file_path;
  std::string contents;
};

// A loaded project. Nothing changes it once it is linked.
struct Manifest {
  std::string root_package;
  Strings package_order;  // The root first.
  // Of every type. As in dbt, a test of a missing or disabled node is here, with enabled() false.
  std::vector<Node> nodes;
  std::vector<Node> disabled;
  MacroIndex macros;
  std::vector<DocBlock> docs;
  Value selectors;  // selectors.yml: a dict of {name, description, default, definition} by name.
  bool prefer_own_package = false;  // Search the calling node's package before the root project.

  // Numbers the nodes and fills the look-up tables.
  void index();
  void index_docs();

  const Node* find(std::string_view unique_id) const;
  // These search as dbt does from a node of package `from`; null when nothing enabled matches.
  // A name that only several other packages have is an Error.
  const Node* find_ref(const RefCall& call, std::string_view from) const;
  const Node* find_source(std::string_view source_name, std::string_view table_name,
                          std::string_view from) const;
  const Node* find_named(ResourceType type, const RefCall& call, std::string_view from) const;
  const DocBlock* find_doc(std::string_view name, std::string_view package, std::string_view from) const;

 private:
  template <typename Candidate>
  const Candidate* nearest(const std::vector<const Candidate*>& candidates, std::string_view name,
                           std::string_view package, std::string_view from) const;
  const Node* search(std::string_view name, std::string_view package, std::string_view from,
                     const auto& matches) const;

  // The keys point into the nodes and docs.
  std::unordered_map<std::string_view, NodeId> by_unique_id_;
  std::unordered_multimap<std::string_view, NodeId> by_name_;
  std::unordered_multimap<std::string_view, uint32_t> docs_by_name_;
};

}  // namespace plait
