#pragma once

#include "analysis/scope.h"

namespace plait::local {

// The columns that a source has locally, where the caches and its YAML do not say.
using SourceColumns = std::function<std::optional<sql::TableSchema>(const Node& source)>;

// Analyses the nodes and all that they read, with no connection. The scope can render them again.
std::unique_ptr<Scope> infer_schemas(const Configuration& configuration, const Manifest& manifest,
                                     const std::vector<NodeId>& wanted,
                                     const SourceColumns& local_columns = nullptr);

}  // namespace plait::local
