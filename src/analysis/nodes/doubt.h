#pragma once

#include "analysis/nodes/rendering.h"

// Which of a query's problems a run might not meet, because it finds other data or other columns.
namespace plait {

struct NamesFromData {
  bool inside = false;     // Other data would give other names somewhere in the query, as in a pivot,
  bool in_result = false;  // or even other columns.
};

NamesFromData find_names_from_data(Scope& scope, Tables& tables, const Rendering& rendering,
                                   const sql::Analysis& query);

// Whether the template's own text has the first syntax error, whatever its queries give.
bool is_broken_with_any_data(Scope& scope, Tables& tables, const Rendering& rendering,
                             const sql::Analysis& query);

// Whether the problem is a mistake even where more columns may turn up: a call that is written out in full
// and fits no form, or a slip for the name of a column that is surely there.
bool is_beyond_doubt(const Scope& scope, const Tables& tables, const Rendering& rendering,
                     const sql::Problem& problem);

// Whether so many columns are missing that the YAML of a source upstream seems to list only some.
bool outgrows_declared_source(const Scope& scope, const Node& node, const sql::Analysis& query);

}  // namespace plait
