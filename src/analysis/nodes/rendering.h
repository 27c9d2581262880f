#pragma once

#include "analysis/nodes/introspection.h"
#include "jinja/template.h"

namespace plait {

// The query that would fill a node's table, and the way back from it to the user's file.
struct Rendering {
  std::string sql;
  sql::Span own;  // The part that the node's template gave. A snapshot has more around it.
  jinja::SourceMap map;
  std::optional<Diagnostic> error;
  Introspection::Record record;
  bool is_wrapped = true;  // False for a snapshot whose added columns could not be found.

  // Generated text is looked for among the arguments of the `{{ }}` that it came from.
  Location locate(sql::Span span, const Node& node) const;
  bool is_generated(sql::Span span) const;
};

Rendering render_node(Scope& scope, Tables& tables);
// Like a generic test, it gets no answer from the warehouse.
Rendering render_hook(Scope& scope, Tables& tables, const SourceSlice& hook);
// As it would be if each of its queries gave one row, with kMadeUpValue for each text.
Rendering render_with_other_data(Scope& scope, Tables& tables);

// The columns of a seed's file, with the types that loading it would give them.
sql::TableSchema read_seed_schema(Scope& scope, const Node& seed);

}  // namespace plait
