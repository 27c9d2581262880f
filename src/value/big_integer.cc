#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/limits.h"
#include "value/numeric.h"

namespace plait {
namespace {

using Big =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

class BigInteger final : public Object {
 public:
  explicit BigInteger(Big number) : number_(std::move(number)) {}

  const Big& number() const { return number_; }
  std::string_view type_name() const override { return "int"; }
  std::string repr() const override { return number_.str(); }
  bool equals(const Value& other) const override {
    return is_number(other) && compare_numbers(Value(this), other) == Order::kEqual;
  }
  uint64_t hash() const override { return hash_number(DecimalNumber::of(Value(this)).to_float()); }

 private:
  Big number_;
};

size_t bit_length(const Big& number) { return number == 0 ? 0 : msb(abs(number)) + 1; }

void check_bits(size_t bits) {
  if (bits > kMostIntegerBits) {
    throw Error(cat("the integer would be longer than the limit of ", kMostIntegerBits, " bits"));
  }
}

Big big_of(const Value& integer) {
  const auto* big = integer.object_if<BigInteger>();
  return big != nullptr ? big->number() : Big(integer.as_int());
}

Value value_of(Big number) {
  if (number >= INT64_MIN && number <= INT64_MAX) return number.convert_to<int64_t>();
  check_bits(bit_length(number));
  return make_object<BigInteger>(std::move(number));
}

// The nearest double, ties to even.
double divide_exactly(const Big& dividend, const Big& divisor) {
  constexpr int kQuotientBits = 62;
  const int shift =
      kQuotientBits - static_cast<int>(bit_length(dividend)) + static_cast<int>(bit_length(divisor));
  Big quotient;
  Big remainder;
  divide_qr(abs(dividend) << std::max(shift, 0), abs(divisor) << std::max(-shift, 0), quotient, remainder);
  const uint64_t bits = quotient.convert_to<uint64_t>() | (remainder == 0 ? 0U : 1U);
  const double magnitude = std::ldexp(static_cast<double>(bits), -shift);
  if (std::isinf(magnitude)) throw Error("integer too large to convert to float");
  return (dividend < 0) == (divisor < 0) ? magnitude : -magnitude;
}

Big power(const Big& base, const Big& exponent) {
  if (exponent == 0) return 1;
  if (abs(base) <= 1) return bit_test(exponent, 0) ? base : abs(base);
  const auto times = std::min(exponent, Big(kMostIntegerBits + 1)).convert_to<unsigned>();
  check_bits((bit_length(base) - 1) * times);
  return pow(base, times);
}

int digit_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  const int letter = digit | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : INT8_MAX;
}

}  // namespace

bool is_big_integer(const Value& value) {
  return value.is_object() && typeid(value.as_object()) == typeid(BigInteger);
}

std::optional<Value> parse_integer(std::string_view digits, int base) {
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.empty() || std::ranges::any_of(digits, [&](char digit) { return digit_value(digit) >= base; })) {
    return std::nullopt;
  }
  int64_t small = 0;
  if (std::from_chars(digits.begin(), digits.end(), small, base).ec == std::errc()) {
    return Value(negative ? -small : small);
  }
  Big number = 0;
  for (const char digit : digits) {
    number = number * base + digit_value(digit);
    check_bits(bit_length(number));
  }
  return value_of(negative ? -number : number);
}

Value apply_to_integers(Operator op, const Value& left, const Value& right) {
  const Big a = big_of(left);
  const Big b = big_of(right);
  switch (op) {
    case Operator::kAdd:
      return value_of(a + b);
    case Operator::kSubtract:
      return value_of(a - b);
    case Operator::kMultiply:
      return value_of(a * b);
    case Operator::kDivide:
      return divide_exactly(a, b);
    case Operator::kPower:
      return value_of(power(a, b));
    case Operator::kFloorDivide:
    case Operator::kModulo:
      break;
  }
  Big quotient;
  Big remainder;
  divide_qr(a, b, quotient, remainder);
  if (remainder != 0 && (remainder < 0) != (b < 0)) {
    --quotient;
    remainder += b;
  }
  return value_of(op == Operator::kModulo ? remainder : quotient);
}

int compare_integers(const Value& left, const Value& right) { return big_of(left).compare(big_of(right)); }

double integer_to_float(const Value& integer) { return divide_exactly(big_of(integer), 1); }

std::string integer_digits(const Value& integer, int base) {
  Big rest = abs(big_of(integer));
  if (base == 10 || rest == 0) return rest.str();
  std::string digits;
  for (; rest != 0; rest /= base) digits += "0123456789abcdef"[(rest % base).convert_to<int>()];
  std::ranges::reverse(digits);
  return digits;
}

}  // namespace plait
