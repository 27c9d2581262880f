#pragma once

#include <functional>
#include <optional>

#include "local/store/words.h"

// A project's own SQL functions. One whose body is a single expression is written out where it is called.
namespace plait::local {

struct SqlFunction {
  struct Parameter {
    std::string name;  // May be empty.
    std::string type;  // Empty for any.
    std::string fallback;

    bool operator==(const Parameter&) const = default;
  };

  std::vector<Parameter> parameters;
  std::string result;  // Empty where the body decides.
  std::string body;
  bool is_strict = false;  // NULL if any argument is.
};

// From what follows the name in CREATE FUNCTION. Nothing, for a function of another kind.
std::optional<SqlFunction> parse_function(std::string_view definition, const sql::Dialect& dialect);

using FindFunction = std::function<std::optional<SqlFunction>(const Strings& name)>;
std::string expand_calls(std::string_view statement, const sql::Dialect& dialect, const FindFunction& find);

}  // namespace plait::local
