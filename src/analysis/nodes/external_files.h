#pragma once

#include "analysis/scope.h"

namespace plait {

// An `external` model is read back from its file, which does not keep every type. Makes the schema that of
// the file.
void adopt_file_types(Scope& scope, const Node& model, sql::TableSchema& schema);

}  // namespace plait
