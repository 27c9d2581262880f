#pragma once

#include <span>

#include "sql/plan/plan.h"

// The type rules. They know nothing of names and scopes.
namespace plait::sql {

inline constexpr int kMostDigits = 38;  // Of a decimal.

struct Operand {
  Type type;
  Literal literal = Literal::kNone;
  int64_t number = 0;     // Of an integer literal; or how many parameters a lambda has.
  std::string_view text;  // Of a string literal, a date part or a list in brackets.
  std::string_view name;  // The argument's own, or its column's.
};
using Operands = std::span<const Operand>;

// literals.cc
std::string spelled_name(const Tree& tree, NodeId name, const Dialect& dialect);
std::string_view string_contents(std::string_view literal);
std::string without_exponent(std::string_view number);  // Empty where that needs too many digits.
Operand number_literal(std::string_view text, const Dialect& dialect);
Type builtin_type(Word name, const Dialect& dialect);
Type resolve_type(const Tree& tree, NodeId type, const Dialect& dialect, bool keep_strange_names = false);

// coercion.cc. Nothing, where the types cannot go together whatever the unknown ones are.
std::optional<Type> common_type(Operands operands, const Dialect& dialect);
std::optional<Type> union_type(const Operand& left, const Operand& right, const Dialect& dialect);
bool comparable(const Operand& left, const Operand& right, const Dialect& dialect);
Literal shared_literal(const Operand& left,
                       const Operand& right);  // A fraction or constructor that stays one.
bool is_unsigned(TypeKind kind);
bool is_elusive(Type type, const Dialect& dialect);  // Not understood, or it converts to nearly any type.
bool shrinks_to(const Operand& literal, Type type, const Dialect& dialect);
Type as_decimal(const Operand& operand, const Dialect& dialect);
Type array_of(Type element, const Dialect& dialect);

// scalar_coercion.cc, for dialects with kScalarsCoerce
Type implied_number(const Operand& operand, const Dialect& dialect);  // What arithmetic takes it for.
std::optional<Type> coerced_pair(const Operand& left, const Operand& right, const Dialect& dialect);
bool never_coerces(const Operand& argument, Type to);

// overloads.cc
struct Resolution {
  enum class Failure : uint8_t { kNone, kCount, kTypes };
  Failure failure = Failure::kNone;
  const Overload* overload = nullptr;  // One of the best, even where unknown types leave several.
  bool is_certain = false;
  Type type;
};
struct CallForm {
  bool as_table = false;
  bool is_operator = false;
  bool loose_arguments = false;  // Some are named or not understood, so their places tell nothing.
};
Resolution resolve_call(const Function& function, Operands arguments, CallForm form, const Dialect& dialect);

// bind_call.cc. Whether an aggregate's WITHIN GROUP only sorts, and gives it no further arguments.
bool lists_sorted_values(Key name);
// Whether a call gives its own name to the span of time that it groups by.
bool is_time_window(Key name, const Dialect& dialect);

// result_rules.cc. Nothing, where the arguments do not go together.
std::optional<Type> apply_rule(Key rule, Operands arguments, const Dialect& dialect);
Type field_type(Type of, Key name);

// intervals.cc and containers.cc. The rules give nothing for a name that is not theirs.
Type interval_literal_type(const Tree& tree, NodeId interval, const Dialect& dialect);
Type common_interval(Type left, Type right);
std::optional<Type> interval_rule(Key rule, Operands arguments);
std::optional<Type> container_rule(Key rule, Operands arguments, const Dialect& dialect);
// The array or map that a lambda goes through, or its parameters' types as a struct.
Type lambda_input(Key function, Operands before, size_t parameters, const Dialect& dialect);

// json_schemas.cc. As Spark spells it, or empty where the sample is not understood.
std::string schema_of_json(std::string_view sample);

// nested_rules.cc
Type apply_nested_rule(Key rule, Operands arguments, const Dialect& dialect);

// decimals.cc
Type arithmetic_type(Key operation, const Operand& left, const Operand& right, const Dialect& dialect);
Type statistic_type(Key rule, Operands arguments, const Dialect& dialect);
Type decimal_function_type(Key rule, Operands arguments, const Dialect& dialect);

}  // namespace plait::sql
