#pragma once

#include "analysis/scope.h"
#include "local/data/sources.h"

namespace plait::local {

// Analyses the nodes and all that they read, with no connection. The scope can render them again.
std::unique_ptr<Scope> infer_schemas(const Configuration& configuration, const Manifest& manifest,
                                     const std::vector<NodeId>& wanted, const SourceColumns& local_columns);

}  // namespace plait::local
