#pragma once

#include "load/loading.h"
#include "load/project/file_list.h"
#include "load/sqlmesh/properties.h"

namespace plait {

// Points the node at its CSV file, and adds to the model's config how to read it.
void describe_seed_file(Loading& loading, const ProjectFile& file, ModelProperties& model,
                        const sql::Dialect& dialect, Node& node);

// The seed as load_agate_table() gives it: its declared columns, or all, with the types that SQLMesh infers.
Value read_sqlmesh_seed(const Project& project, const Node& seed);

}  // namespace plait
