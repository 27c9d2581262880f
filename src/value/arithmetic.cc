#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/numeric.h"
#include "value/unicode.h"

namespace plait {
namespace {

constexpr int64_t kLargestExactInDouble = int64_t{1} << 53;

bool is_small(const Value& value) { return value.is_int() || value.is_bool(); }
bool is_exact_in_double(int64_t number) {
  return number >= -kLargestExactInDouble && number <= kLargestExactInDouble;
}
bool is_digit(char c) { return c >= '0' && c <= '9'; }

// nullopt where a machine word is not enough.
std::optional<Value> apply_to_words(Operator op, int64_t a, int64_t b) {
  int64_t result = 0;
  switch (op) {
    case Operator::kAdd:
      if (!__builtin_add_overflow(a, b, &result)) return result;
      break;
    case Operator::kSubtract:
      if (!__builtin_sub_overflow(a, b, &result)) return result;
      break;
    case Operator::kMultiply:
      if (!__builtin_mul_overflow(a, b, &result)) return result;
      break;
    case Operator::kDivide:
      if (is_exact_in_double(a) && is_exact_in_double(b))
        return static_cast<double>(a) / static_cast<double>(b);
      break;
    case Operator::kFloorDivide:
      if (b > 0) return (a / b) - (a % b < 0 ? 1 : 0);
      break;
    case Operator::kModulo:
      if (b > 0) return (a % b) + (a % b < 0 ? b : 0);
      break;
    case Operator::kPower:
      break;
  }
  return std::nullopt;
}

double float_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (!std::isfinite(base) || !std::isfinite(exponent)) return result;
  if (base == 0 && exponent < 0) throw Error("0.0 cannot be raised to a negative power");
  if (std::isnan(result)) throw Error("complex numbers are not supported");
  if (std::isinf(result)) throw Error("the result is too large for a float");
  return result;
}

double apply_to_floats(Operator op, double a, double b) {
  switch (op) {
    case Operator::kAdd:
      return a + b;
    case Operator::kSubtract:
      return a - b;
    case Operator::kMultiply:
      return a * b;
    case Operator::kDivide:
      return a / b;
    case Operator::kPower:
      return float_power(a, b);
    case Operator::kFloorDivide:
    case Operator::kModulo:
      break;
  }
  const double truncated = std::fmod(a, b);
  const bool wrong_side = truncated != 0 && (truncated < 0) != (b < 0);
  if (op == Operator::kModulo) return std::copysign(wrong_side ? truncated + b : truncated, b);
  // This is a whole number but for rounding error.
  const double quotient = ((a - truncated) / b) - (wrong_side ? 1 : 0);
  if (quotient == 0) return std::copysign(0.0, a / b);
  const double below = std::floor(quotient);
  return quotient - below > 0.5 ? below + 1 : below;
}

// Number text as Python takes it, in lower-case ASCII and without its spaces and underscores.
// An underscore in a wrong place stays, so that the text is refused.
std::string plain_number_text(std::string_view text, bool letters_are_digits) {
  text = trim_unicode(text);
  std::string ascii;
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code_point = next_code_point(text, offset);
    ascii += static_cast<char>(code_point < 0x80 ? static_cast<int>(code_point)
                                                 : '0' + decimal_digit_value(code_point));
  }
  ascii = to_lower(ascii);
  const auto counts = [&](char c) { return is_digit(c) || (letters_are_digits && c >= 'a' && c <= 'z'); };
  std::string plain;
  for (size_t i = 0; i < ascii.size(); ++i) {
    if (ascii[i] != '_' || i == 0 || !counts(ascii[i - 1]) || !counts(ascii[i + 1])) plain += ascii[i];
  }
  return plain;
}

Value text_to_int(const Value& text, int base) {
  if (base != 0 && (base < 2 || base > 36)) throw Error("int() base must be >= 2 and <= 36, or 0");
  std::string plain = plain_number_text(text.as_string(), true);
  const size_t start = plain.starts_with('-') || plain.starts_with('+') ? 1 : 0;
  int radix = base == 0 ? 10 : base;
  for (const auto& [prefix, its_base] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}}) {
    if ((base == 0 || base == its_base) && plain.compare(start, 2, prefix) == 0) {
      plain.replace(start, 2, plain.size() > start + 2 ? "0" : "");
      radix = its_base;
    }
  }
  const std::optional<Value> number = parse_integer(plain, radix);
  const bool looks_octal = base == 0 && radix == 10 && plain[start] == '0' && number && number->truthy();
  if (number && !looks_octal) return *number;
  throw Error(cat("invalid literal for int() with base ", base, ": ", text.repr()));
}

Value with_sign(const DecimalNumber& number, bool negative) {
  DecimalNumber result = number.is_finite() ? number.with_at_most(kDecimalPrecision) : number;
  result.negative = negative && !result.is_zero() && result.form != DecimalNumber::Form::kNotANumber;
  return make_decimal(std::move(result));
}

}  // namespace

bool is_number(const Value& value) {
  return is_small(value) || value.is_float() ||
         (value.is_object() && (is_big_integer(value) || is_decimal(value)));
}

Order compare_numbers(const Value& left, const Value& right) {
  if (is_small(left) && is_small(right)) return order_of(left.as_int(), right.as_int());
  const auto fits_double = [](const Value& number) {
    return number.is_float() || (is_small(number) && is_exact_in_double(number.as_int()));
  };
  if (fits_double(left) && fits_double(right)) return order_of(left.as_float(), right.as_float());
  if (is_integer(left) && is_integer(right)) return order_of(compare_integers(left, right), 0);
  return DecimalNumber::of(left).compare(DecimalNumber::of(right));
}

Value apply_to_numbers(Operator op, const Value& left, const Value& right) {
  const bool divides = op == Operator::kDivide || op == Operator::kFloorDivide || op == Operator::kModulo;
  if (divides && !right.truthy()) throw Error("division by zero");
  if (is_small(left) && is_small(right)) {
    if (std::optional<Value> result = apply_to_words(op, left.as_int(), right.as_int())) return *result;
  }
  if (left.is_float() || right.is_float() ||
      (op == Operator::kPower && compare_numbers(right, 0) == Order::kLess)) {
    return apply_to_floats(op, left.as_float(), right.as_float());
  }
  return apply_to_integers(op, left, right);
}

Value negate(const Value& operand) {
  if (operand.is_float()) return -operand.as_float();
  if (const DecimalNumber* decimal = decimal_if(operand)) return with_sign(*decimal, !decimal->negative);
  if (is_number(operand)) return apply(Operator::kSubtract, 0, operand);
  if (operand.is_object()) {
    if (std::optional<Value> result = operand.as_object().call_method("__neg__", {})) return *result;
  }
  operand.require_defined();
  throw Error(cat("bad operand type for unary -: '", operand.type_name(), "'"));
}

Value absolute(const Value& number) {
  if (number.is_float()) return std::fabs(number.as_float());
  if (const DecimalNumber* decimal = decimal_if(number)) return with_sign(*decimal, false);
  if (is_number(number)) {
    return apply(compare_numbers(number, 0) == Order::kGreater ? Operator::kAdd : Operator::kSubtract, 0,
                 number);
  }
  if (number.is_object()) {
    if (std::optional<Value> result = number.as_object().call_method("__abs__", {})) return *result;
  }
  throw Error(cat("bad operand type for abs(): '", number.type_name(), "'"));
}

Value to_int(const Value& value, int base) {
  if (is_small(value)) return value.as_int();
  if (is_big_integer(value)) return value;
  if (value.is_float() && std::fabs(value.as_float()) < kLargestExactInDouble) {
    return static_cast<int64_t>(value.as_float());
  }
  if (is_number(value)) return DecimalNumber::of(value).to_integer(Rounding::kDown);
  if (const std::optional<Value> text = text_of(value)) return text_to_int(*text, base);
  value.require_defined();
  throw Error(cat("int() argument must be a string or a number, not '", value.type_name(), "'"));
}

double to_float(const Value& value) {
  if (is_number(value)) return value.as_float();
  value.require_defined();
  const std::optional<Value> text = text_of(value);
  if (!text) throw Error(cat("float() argument must be a string or a number, not '", value.type_name(), "'"));
  const std::optional<DecimalNumber> number =
      DecimalNumber::parse(plain_number_text(text->as_string(), false));
  if (!number) throw Error(cat("could not convert string to float: ", text->repr()));
  return number->to_float();
}

Value round_number(const Value& number, const Value& digits) {
  if (!is_number(number)) throw Error(cat("type ", number.type_name(), " cannot be rounded"));
  const DecimalNumber exact = DecimalNumber::of(number);
  if (digits.is_none()) return exact.to_integer(Rounding::kHalfEven);
  const int64_t exponent = -std::max<int64_t>(digits.as_int(), INT32_MIN);
  if (is_decimal(number)) {
    return make_decimal(exact.quantized(exponent, Rounding::kHalfEven));
  }
  if (!exact.is_finite() || exponent <= exact.exponent)
    return number.is_bool() ? Value(number.as_int()) : number;
  const DecimalNumber rounded = exact.with_exponent(exponent);
  if (!number.is_float()) return rounded.to_integer(Rounding::kDown);
  if (std::isinf(rounded.to_float())) throw Error("the rounded value is too large for a float");
  return rounded.to_float();
}

}  // namespace plait
