#pragma once

#include "sql/emit/fragment.h"

namespace plait::sql {

// What a dialect's binder makes of an expression.
struct Probe {
  Type type;
  Binding binding = Binding::kLoose;
  bool is_junction = true;
  std::string mistake;
};

// The expression's columns are _h0, _h1... with these types. Answers are remembered.
Probe probe(std::string_view expression, std::span<const Type> holes, const Dialect& dialect);

}  // namespace plait::sql
