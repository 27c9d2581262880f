#pragma once

#include <memory>

#include "sql/plan/analysis.h"

// Functions that users define in SQL. A translation writes the body out at each call.
namespace plait::sql {

struct SqlFunction {
  struct Parameter {
    std::string name;
    Type type;  // Unknown for any.
    std::string fallback;

    bool operator==(const Parameter&) const = default;
  };

  std::vector<Parameter> parameters;
  Type result;       // Unknown where the body decides. A table's columns are the fields of a struct.
  std::string body;  // An expression. That of a table function is a subquery.
  bool is_table = false;
  bool is_aggregate = false;
  bool is_strict = false;  // NULL if any argument is.
};

// `kind` is what precedes the name in CREATE FUNCTION, and `definition` what follows it. Null, for a function
// that cannot be written out.
std::shared_ptr<const SqlFunction> parse_function(std::string_view kind, std::string_view definition,
                                                  const Dialect& dialect);

}  // namespace plait::sql
