#pragma once

#include "sql/emit/rules.h"

// Trino's lambdas, which may hold no aggregate, window function or subquery. Such values are passed in.
namespace plait::sql {

inline constexpr unsigned kBarredFromLambdas = kHoldsAggregate | kHoldsWindow | kHoldsSubquery;

// Where the rule would put such a value in a lambda, or draw a random one twice, this gives the arguments
// names, and returns the values that the names stand for.
Fragments name_arguments(const Rule& rule, Fragments& arguments);
// Makes `body` a lambda, and calls it with the values.
void pass_arguments(const Fragments& values, Sql& body);

}  // namespace plait::sql
