#pragma once

#include "manifest/node.h"

namespace plait {

// Whether the node comes from one of SQLMesh's files, so that its code is no template.
inline bool is_sqlmesh_node(const Node& node) { return node.config["sqlmesh"].is_dict(); }

}  // namespace plait
