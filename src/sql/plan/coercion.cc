#include <algorithm>
#include <array>

#include "sql/plan/typing.h"

// The one type that several values are brought to.
namespace plait::sql {
namespace {

using enum TypeKind;

bool is_untyped_string(const Operand& operand, Type wanted, const Dialect& dialect) {
  if (dialect.has(Feature::kListedSignatures) && (wanted.is_number() || wanted.is(kBoolean))) return false;
  return operand.literal == Literal::kString && dialect.has(Feature::kUntypedLiterals);
}

Type common_integer(TypeKind narrow, TypeKind wide) {
  if (is_unsigned(narrow) == is_unsigned(wide) || !is_unsigned(wide)) return wide;
  return wide == kUInt128 ? kDouble : std::max(kInt16, static_cast<TypeKind>(static_cast<int>(wide) + 1));
}

Type common_decimal(const Operand& left, const Operand& right, const Dialect& dialect) {
  if (dialect.decimal_rules == DecimalRules::kUnsized) return std::max(left.type.kind, right.type.kind);
  const Type a = as_decimal({left.type}, dialect);
  const Type b = as_decimal({right.type}, dialect);
  if (!a.has_size() || !b.has_size()) return {};
  const int whole = std::max(a.size - a.scale, b.size - b.scale);
  int scale = std::max(a.scale, b.scale);
  const bool keeps_whole =
      dialect.decimal_rules == DecimalRules::kPrecisionLoss ||
      (dialect.decimal_rules == DecimalRules::kStorageBound && left.type.kind == right.type.kind);
  if (keeps_whole) scale = std::clamp(kMostDigits - whole, 0, scale);
  return {kDecimal, std::min(whole + scale, kMostDigits), scale};
}

Type common_number(const Operand& left, const Operand& right, const Dialect& dialect) {
  if (left.literal != right.literal) {
    if (shrinks_to(left, right.type, dialect)) return right.type;
    if (shrinks_to(right, left.type, dialect)) return left.type;
  }
  const auto [narrow, wide] = std::minmax(left.type.kind, right.type.kind);
  if (wide == kFloat && narrow != kFloat && dialect.decimal_rules == DecimalRules::kPrecisionLoss)
    return kDouble;
  if (dialect.has(Feature::kListedSignatures) &&
      (left.literal == Literal::kFraction || right.literal == Literal::kFraction) && narrow >= kDecimal)
    return narrow;
  if (wide >= kFloat) return wide;
  return wide >= kDecimal ? common_decimal(left, right, dialect) : common_integer(narrow, wide);
}

Type common_string(Type left, Type right, const Dialect& dialect) {
  if (dialect.has(Feature::kSizesAreConstraints)) return left.kind;
  const bool sized = left.has_size() && right.has_size();
  return {std::max(left.kind, right.kind), sized ? std::max(left.size, right.size) : Type::kNoSize};
}

Type common_datetime(Type left, Type right, const Dialect& dialect) {
  const TypeKind kind = std::max(left.kind, right.kind);
  if (dialect.has(Feature::kSizesAreConstraints)) return kind;
  if (left.is(kDate) || right.is(kDate)) return left.is(kDate) ? right : left;
  if (left.has_size() != right.has_size()) return {};
  return {kind, std::max(left.size, right.size)};
}

std::optional<Type> common_pair(const Operand& left, const Operand& right, const Dialect& dialect);

Type common_nested(Type left, Type right, const Dialect& dialect) {
  if (left.fields().size() != right.fields().size() || left.size != right.size) return {};
  std::vector<TypeField> fields(left.fields().begin(), left.fields().end());
  for (size_t i = 0; i < fields.size(); ++i) {
    const TypeField& other = right.fields()[i];
    if (!equals_ignoring_case(fields[i].name, other.name) && !dialect.has(Feature::kNumberedFields))
      return {};
    fields[i].type = common_pair({fields[i].type}, {other.type}, dialect).value_or(Type());
  }
  if (left.is(kStruct)) return Type::structure(std::move(fields));
  return left.is(kMap) ? Type::map(fields[0].type, fields[1].type) : Type::array(fields[0].type, left.size);
}

// Fields go by place and have the first's names. A constructor's NULL, which was taken for an integer, and
// its string literals take the other side's type.
Type common_by_place(const Operand& left, const Operand& right, const Dialect& dialect) {
  std::vector<TypeField> fields(left.type.fields().begin(), left.type.fields().end());
  if (fields.size() != right.type.fields().size()) return {};
  const auto part = [](const Operand& whole, Type type, Type other) -> Operand {
    if (whole.literal != Literal::kConstructor) return {type};
    if (type.is(kInt64) && !other.is_number()) return {kNull};
    return {type, type.is(kText) ? Literal::kString : type.is_nested() ? whole.literal : Literal::kNone};
  };
  for (size_t i = 0; i < fields.size(); ++i) {
    const Type a = fields[i].type;
    const Type b = right.type.fields()[i].type;
    fields[i].type = common_pair(part(left, a, b), part(right, b, a), dialect).value_or(Type());
  }
  return left.type.is(kStruct) ? Type::structure(std::move(fields)) : Type::array(fields[0].type);
}

// Where a string meets something else, and the dialect converts the string.
Type coerced_string(Type other, const Dialect& dialect) {
  if (other.is_number() && dialect.has(Feature::kStringsAreWideNumbers))
    return other.is_integer() ? kInt64 : kDouble;
  return other.is_number() || other.is_nested() ? Type() : other;
}

std::optional<Type> common_pair(const Operand& left, const Operand& right, const Dialect& dialect) {
  const Type a = left.type;
  const Type b = right.type;
  if (!a.known() || !b.known()) return Type();
  const bool drops_size = dialect.has(Feature::kSizesAreConstraints);
  if (a.is(kNull) || (is_untyped_string(left, b, dialect) && !b.is(kNull)))
    return drops_size ? b.without_size() : b;
  if (b.is(kNull) || is_untyped_string(right, a, dialect)) return drops_size ? a.without_size() : a;
  if (a == b) return a;
  if (a.is_number() && b.is_number()) return common_number(left, right, dialect);
  if (a.is_string() && b.is_string()) return common_string(a, b, dialect);
  if (dialect.has(Feature::kListedSignatures)) {
    if (a.is_datetime() && b.is_datetime() && a.is(kTimestampTz) != b.is(kTimestampTz)) return std::nullopt;
    if (a.kind == b.kind && a.is_nested()) return common_by_place(left, right, dialect);
  }
  if (a.is_datetime() && b.is_datetime()) return common_datetime(a, b, dialect);
  if (dialect.has(Feature::kScalarsCoerce)) {
    if (const std::optional<Type> type = coerced_pair(left, right, dialect)) return type;
  }
  if (is_elusive(a, dialect) || is_elusive(b, dialect)) return Type();
  if (a.is(kInterval) && b.is(kInterval)) return common_interval(a, b);
  if (a.kind == b.kind) return a.is_nested() ? common_nested(a, b, dialect) : Type(a.kind);
  if (dialect.has(Feature::kBooleansAreNumbers) && (a.is(kBoolean) || b.is(kBoolean)) &&
      (a.is_number() || b.is_number())) {
    return a.is_integer() ? a : b.is_integer() ? b : Type();
  }
  if (dialect.has(Feature::kStringsCoerce) && (a.is_string() || b.is_string())) {
    return coerced_string(a.is_string() ? b : a, dialect);
  }
  const auto is_time = [](Type type) { return type.kind >= kTime && type.kind <= kInterval; };
  // A catalog from documentation says text for many functions that also give bytes.
  const bool may_be_bytes = !dialect.has(Feature::kEngineCatalog) && (a.is(kBinary) || b.is(kBinary));
  if (may_be_bytes || (is_time(a) && is_time(b)) || !dialect.has(Feature::kStrictTypes)) return Type();
  return std::nullopt;
}

}  // namespace

bool is_unsigned(TypeKind kind) { return (static_cast<int>(kind) - static_cast<int>(kInt8)) % 2 == 1; }

Literal shared_literal(const Operand& left, const Operand& right) {
  const auto [lower, higher] = std::minmax(left.literal, right.literal);
  const bool both = lower != Literal::kNone || left.type.is(kNull) || right.type.is(kNull);
  return both && higher >= Literal::kFraction ? higher : Literal::kNone;
}

bool is_elusive(Type type, const Dialect& dialect) {
  return !type.known() || type.is(kNamed) || type.is(kVariant) ||
         (type.is(kJson) && dialect.has(Feature::kLooseEquality));
}

bool shrinks_to(const Operand& literal, Type type, const Dialect& dialect) {
  if (literal.literal != Literal::kInteger || !type.is_integer() ||
      !dialect.has(Feature::kIntegerLiteralsShrink)) {
    return false;
  }
  const int bits = 8 << ((static_cast<int>(type.kind) - static_cast<int>(kInt8)) / 2);
  if (is_unsigned(type.kind))
    return literal.number >= 0 && (bits >= 64 || literal.number < (int64_t{1} << bits));
  return bits >= 64 ||
         (literal.number >= -(int64_t{1} << (bits - 1)) && literal.number < (int64_t{1} << (bits - 1)));
}

Type as_decimal(const Operand& operand, const Dialect& dialect) {
  if (!operand.type.is_integer()) return operand.type;
  if (operand.literal == Literal::kInteger && dialect.decimal_rules == DecimalRules::kPrecisionLoss) {
    return {kDecimal, static_cast<int>(std::to_string(operand.number).size() - (operand.number < 0 ? 1 : 0))};
  }
  switch (operand.type.kind) {
    case kInt8:
    case kUInt8:
      return {kDecimal, 3};
    case kInt16:
    case kUInt16:
      return {kDecimal, 5};
    case kInt32:
    case kUInt32:
      return {kDecimal, 10};
    case kInt64:
      return {kDecimal, dialect.decimal_rules == DecimalRules::kPrecisionLoss ? 20 : 19};
    case kUInt64:
      return {kDecimal, 20};
    default:
      return {kDecimal, kMostDigits};
  }
}

Type array_of(Type element, const Dialect& dialect) {
  if (dialect.has(Feature::kUntypedContainers)) return builtin_type("array", dialect);
  if (dialect.has(Feature::kOneArrayType) && element.is(kArray)) return element;
  if (element.is(kNull) && dialect.has(Feature::kNullIsText)) return Type::array(kText);
  return Type::array(element.is(kNull) && dialect.has(Feature::kNullIsInteger) ? kInt64 : element);
}

std::optional<Type> common_type(Operands operands, const Dialect& dialect) {
  if (operands.empty()) return kNull;
  // Unknown types are set aside, since the others must still go together.
  bool has_unknown = false;
  std::optional<Operand> result;
  for (const Operand& next : operands) {
    if (!next.type.known()) {
      has_unknown = true;
    } else if (!result) {
      result = next;
    } else {
      const std::optional<Type> type = common_pair(*result, next, dialect);
      if (!type) return has_unknown ? std::optional(Type()) : std::nullopt;
      const bool stays_string = (result->literal == Literal::kString || result->type.is(kNull)) &&
                                (next.literal == Literal::kString || next.type.is(kNull)) && !type->is(kNull);
      result = {*type, stays_string ? Literal::kString : shared_literal(*result, next)};
    }
  }
  if (has_unknown) return Type();
  const bool is_text = result->type.is(kNull) && operands.size() > 1 && dialect.has(Feature::kPreferredTypes);
  return is_text ? kText : result->type;
}

std::optional<Type> union_type(const Operand& left, const Operand& right, const Dialect& dialect) {
  if (!dialect.has(Feature::kUnionsFallBackToText)) return common_type(std::array{left, right}, dialect);
  if (const std::optional<Type> type = common_pair({left.type}, {right.type}, dialect)) return type;
  const Type other = left.type.is_string() ? right.type : left.type;
  const bool has_text = left.type.is_string() || right.type.is_string();
  return has_text && !other.is_nested() && !other.is(kBinary) && !other.is(kBit) ? kText : kUnknown;
}

bool comparable(const Operand& left, const Operand& right, const Dialect& dialect) {
  return left.type.kind == right.type.kind || left.type.is_nested() || right.type.is_nested() ||
         common_pair(left, right, dialect).has_value();
}

}  // namespace plait::sql
