#include <algorithm>
#include <array>

#include "sql/plan/typing.h"

namespace plait::sql {

using enum TypeKind;

Type implied_number(const Operand& operand, const Dialect& dialect) {
  if (operand.type.is(kVariant)) return kDouble;
  if (operand.type.is(kNull)) return {kDecimal, 1};
  if (!operand.type.is_string()) return operand.type;
  std::string_view digits = trim(operand.literal == Literal::kString ? operand.text : "");
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  const bool is_numeral = digits.find_first_of("0123456789") != std::string_view::npos &&
                          digits.find_first_not_of("0123456789.") == std::string_view::npos;
  return is_numeral ? number_literal(digits, dialect).type : Type(kDecimal, 18, 5);
}

std::optional<Type> coerced_pair(const Operand& left, const Operand& right, const Dialect& dialect) {
  const auto [lower, higher] =
      std::minmax(left, right, [](const Operand& a, const Operand& b) { return a.type.kind < b.type.kind; });
  const Type a = lower.type;
  const Type b = higher.type;
  if (a.is(kBoolean) && b.is_number()) return a;
  if (a.is_number() && b.is_string())
    return common_type(std::array{lower, Operand{implied_number(higher, dialect)}}, dialect);
  if (b.is(kVariant) && a.is_string()) return a.without_size();
  if (b.is(kVariant)) return a.is_datetime() || a.is(kTime) ? a : b;
  if (a.is(kVariant) && (b.is(kObject) || b.is(kArray))) return a;
  return std::nullopt;
}

bool never_coerces(const Operand& argument, Type to) {
  const Type from = argument.type;
  const bool is_container = from.is(kObject) || from.is_nested();
  const bool is_scalar = from.is(kBoolean) || from.is_number() || from.is_datetime() || from.is(kTime);
  if (from.kind == to.kind) return false;
  if (to.is_string()) return is_container || from.is(kBinary);
  if (to.is(kNumber) || to.is_number())
    return is_container || from.is(kBinary) || (is_scalar && !from.is_number());
  if (to.is_datetime()) return is_container || from.is(kBinary) || from.is(kBoolean) || from.is(kTime);
  // A column of NULLs passes for a string, and fits anything.
  if (to.is(kArray) || to.is(kObject))
    return is_scalar || from.is(kBinary) || argument.literal == Literal::kString;
  return to.is(kBinary) && (is_scalar || is_container);
}

}  // namespace plait::sql
