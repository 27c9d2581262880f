#pragma once

#include "load/nodes/draft.h"

// What SQLMesh's files need once every file has been read.
namespace plait {

// A model is named after its table alone, unless that name is taken.
void name_sqlmesh_models(const std::vector<Draft*>& drafts);

// Turns table names into refs and sources. Gives the nodes that this adds: external models, a source for each
// table that nothing declares, audits and unit tests.
std::vector<Draft> link_sqlmesh_files(Loading& loading, std::vector<Draft*> drafts);

}  // namespace plait
