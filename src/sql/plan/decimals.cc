#include <algorithm>
#include <array>

#include "sql/plan/typing.h"

// The precision and scale of results.
namespace plait::sql {
namespace {

using enum TypeKind;

constexpr int kDigitsIn64Bits = 18;

struct Digits {
  int whole;
  int scale;
};

Digits quotient_digits(Digits a, Digits b, DecimalRules rules) {
  switch (rules) {
    case DecimalRules::kScaleFirst:
      return {a.whole + b.scale, std::max(a.scale, std::min(a.scale + 6, 12))};
    case DecimalRules::kPrecisionLoss:
      return {a.whole + b.scale, std::max(6, a.scale + b.whole + b.scale + 1)};
    case DecimalRules::kWideQuotients:
      return {a.whole + b.scale, std::max(4, a.scale + b.whole + 1)};
    default:
      return {a.whole + b.scale, std::max(a.scale, b.scale)};
  }
}

Digits result_digits(Key operation, Digits a, Digits b, DecimalRules rules) {
  const int scale = std::max(a.scale, b.scale);
  switch (operation) {
    case "add"_w:
      return {std::max(a.whole, b.whole) + 1, scale};
    case "multiply"_w:
      if (rules == DecimalRules::kScaleFirst)
        return {a.whole + b.whole, std::min(a.scale + b.scale, std::max(scale, 12))};
      return {a.whole + b.whole +
                  (rules == DecimalRules::kPrecisionLoss || rules == DecimalRules::kWideQuotients ? 1 : 0),
              a.scale + b.scale};
    case "divide"_w:
      return quotient_digits(a, b, rules);
    default: {
      const bool widest = rules == DecimalRules::kStorageBound || rules == DecimalRules::kScaleFirst;
      return {widest ? std::max(a.whole, b.whole) : std::min(a.whole, b.whole), scale};
    }
  }
}

Type rounded_type(Type type, int scale, DecimalRules rules) {
  const int whole = type.size - type.scale;
  scale = std::clamp<int>(scale, 0, type.scale);
  if (rules == DecimalRules::kStorageBound) return {kDecimal, type.size, scale};
  if (rules == DecimalRules::kScaleFirst) {
    return scale == type.scale ? type : Type(kDecimal, std::min(type.size + 1, kMostDigits), scale);
  }
  return {kDecimal, std::min(whole + scale + 1, kMostDigits), scale};
}

}  // namespace

Type arithmetic_type(Key operation, const Operand& left, const Operand& right, const Dialect& dialect) {
  if (dialect.has(Feature::kScalarsCoerce) && !(left.type.is_number() && right.type.is_number())) {
    const Type a = implied_number(left, dialect);
    const Type b = implied_number(right, dialect);
    return a.is_number() && b.is_number() ? arithmetic_type(operation, {a}, {b}, dialect) : Type();
  }
  const Type common = common_type(std::array{left, right}, dialect).value_or(Type());
  const DecimalRules rules = dialect.decimal_rules;
  if (!common.is_number()) return {};
  if (operation == "divide"_w && !common.is(kDecimal) && rules == DecimalRules::kPrecisionLoss)
    return kDouble;
  if (!common.is(kDecimal) || rules == DecimalRules::kUnsized) return common.kind;
  const Type a = as_decimal(left, dialect);
  const Type b = as_decimal(right, dialect);
  if (!a.is(kDecimal) || !b.is(kDecimal) || !a.has_size() || !b.has_size()) return {};
  auto [whole, scale] =
      result_digits(operation, {a.size - a.scale, a.scale}, {b.size - b.scale, b.scale}, rules);
  int size = whole + scale;
  if (rules == DecimalRules::kStorageBound) {
    // A product of two 64-bit decimals stays in 64 bits.
    if (operation == "multiply"_w && std::max(a.size, b.size) <= kDigitsIn64Bits && scale < kDigitsIn64Bits) {
      size = std::min(size, kDigitsIn64Bits);
    }
    if (operation == "modulo"_w && size > kMostDigits) return kDouble;
  }
  if (rules == DecimalRules::kPrecisionLoss && size > kMostDigits) {
    scale = std::max(kMostDigits - whole, std::min(scale, 6));
  }
  if (rules == DecimalRules::kWideQuotients && operation == "divide"_w && size > kMostDigits)
    scale = std::max(kMostDigits - whole, 4);
  return scale > kMostDigits ? Type() : Type(kDecimal, std::min(size, kMostDigits), scale);
}

Type statistic_type(Key rule, Operands arguments, const Dialect& dialect) {
  const Type type = arguments.back().type;
  if (type.is(kNull)) return {kDecimal, 18};
  if (!type.is(kDecimal)) return type.known() ? kDouble : kUnknown;
  switch (rule) {
    case "finer"_w:
      return {kDecimal, std::min(type.size + 15, kMostDigits), std::min(type.scale + 3, kMostDigits - 1)};
    case "variance"_w:
      return {kDecimal, kMostDigits, std::max<int>(type.scale, std::min(2 * type.scale + 6, 12))};
    case "kurtosis"_w:
      return {kDecimal, kMostDigits, 12};
    case "ratio"_w:
      return arithmetic_type("divide"_w, {type}, {type}, dialect);
    default:
      return type;
  }
}

Type decimal_function_type(Key rule, Operands arguments, const Dialect& dialect) {
  const Type type = arguments[0].type;
  const DecimalRules rules = dialect.decimal_rules;
  if (dialect.has(Feature::kScalarsCoerce)) {
    if (!type.is(kDecimal)) return statistic_type(rule, arguments.first(1), dialect);
    if (rule == "round"_w && arguments.size() > 1 &&
        (arguments[1].literal != Literal::kInteger || arguments[1].number < 0))
      return {kDecimal, std::min(type.size + 1, kMostDigits),
              arguments[1].literal == Literal::kInteger ? 0 : type.scale};
  }
  if (!type.is_number()) return {};
  if (!type.is(kDecimal) || rules == DecimalRules::kUnsized) return type.kind;
  if (!type.has_size()) return {};
  switch (rule) {
    case "sum"_w: {
      const int growth = rules == DecimalRules::kPrecisionLoss ? 10
                         : rules == DecimalRules::kScaleFirst  ? 12
                                                               : kMostDigits;
      return {kDecimal, std::min(type.size + growth, kMostDigits), type.scale};
    }
    case "avg"_w:
      if (rules == DecimalRules::kPrecisionLoss) {
        return {kDecimal, std::min(type.size + 4, kMostDigits), std::min(type.scale + 4, kMostDigits)};
      }
      return {kDecimal, std::min(type.size + 18, kMostDigits),
              std::max<int>(type.scale, std::min(type.scale + 6, 12))};
    case "ceiling"_w:
      return {kDecimal, type.size - type.scale + (type.scale > 0 ? 1 : 0)};
    case "truncated"_w:
      return {kDecimal, std::max(type.size - type.scale, 1)};
    case "carried"_w:
      return {kDecimal, std::min(type.size + 1, kMostDigits), type.scale};
    default:
      if (arguments.size() > 1 && arguments[1].literal != Literal::kInteger) return {};
      if (arguments.size() > 1 && arguments[1].number < 0) {
        const int64_t whole = std::max<int64_t>(type.size - type.scale, -arguments[1].number);
        if (rules != DecimalRules::kPrecisionLoss) return {};
        return {kDecimal, static_cast<int>(std::min<int64_t>(whole, kMostDigits - 1)) + 1};
      }
      return rounded_type(
          type, arguments.size() > 1 ? static_cast<int>(std::clamp<int64_t>(arguments[1].number, 0, 99)) : 0,
          rules);
  }
}

}  // namespace plait::sql
