#pragma once

#include "context/render_context.h"
#include "sqlmesh/node.h"

// SQLMesh's SQL as the engine gets it: macros expanded, the dialect translated, and tables resolved as ref()
// and source() would be.
namespace plait {

std::string render_sqlmesh_query(RenderContext& context, jinja::SourceMap* map);

// A hook that runs one of SQLMesh's statements.
std::string make_statement_hook(std::string_view statement, bool is_jinja, std::string_view dialect);

}  // namespace plait
