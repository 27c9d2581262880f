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
  Strings package_order;    // The order in which a name without a package is searched, the root first.
  std::vector<Node> nodes;  // The enabled ones, of every type.
  std::vector<Node> disabled;
  MacroIndex macros;
  std::vector<DocBlock> docs;
  Value selectors;  // selectors.yml: a dict of {name, description, default, definition} by name.
  bool prefer_own_package = false;  // Search the calling node's package before the root project.

  // Numbers the nodes and fills the look-up tables.
  void index();

  const Node* find(std::string_view unique_id) const;
  // These search as dbt does from a node of package `from`; null when nothing enabled matches.
  const Node* find_ref(const RefCall& call, std::string_view from) const;
  const Node* find_source(std::string_view source_name, std::string_view table_name,
                          std::string_view from) const;
  const Node* find_named(ResourceType type, const RefCall& call, std::string_view from) const;
  const DocBlock* find_doc(std::string_view name, std::string_view package, std::string_view from) const;

 private:
  StringMap<NodeId> by_unique_id_;
  StringMap<std::vector<NodeId>> by_name_;
  StringMap<std::vector<uint32_t>> docs_by_name_;
};

}  // namespace plait
