#pragma once

#include "value/number.h"
#include "value/operations.h"

// The arithmetic under operations.h.
namespace plait {

uint64_t hash_number(double number);
Order compare_numbers(const Value& left, const Value& right);  // Exact, across all types.
// For bools, integers and floats.
Value apply_to_numbers(Operator op, const Value& left, const Value& right);

// These take integers of any size, and give a plain int wherever it fits.
// Division needs a divisor that is not zero, and a power an exponent that is not negative.
Value apply_to_integers(Operator op, const Value& left, const Value& right);
int compare_integers(const Value& left, const Value& right);
double integer_to_float(const Value& integer);
std::string integer_digits(const Value& integer, int base);  // Without the sign.

enum class Rounding : uint8_t { kHalfEven, kHalfUp, kHalfDown, kUp, kDown, kCeiling, kFloor };

// digits * 10^exponent, exactly.
struct DecimalNumber {
  enum class Form : uint8_t { kFinite, kInfinite, kNotANumber };

  bool negative = false;
  std::string digits = "0";  // No leading zeros.
  int64_t exponent = 0;
  Form form = Form::kFinite;

  static std::optional<DecimalNumber> parse(std::string_view text);
  static DecimalNumber of(const Value& number);

  bool is_finite() const { return form == Form::kFinite; }
  bool is_zero() const { return is_finite() && digits == "0"; }
  int64_t size() const { return static_cast<int64_t>(digits.size()); }
  int64_t adjusted() const { return exponent + size() - 1; }  // The exponent of the first digit.

  DecimalNumber with_exponent(int64_t wanted, Rounding rounding = Rounding::kHalfEven) const;
  DecimalNumber with_at_most(int64_t significant_digits) const;
  DecimalNumber quantized(int64_t wanted, Rounding rounding) const;  // Refuses more than 28 digits.
  Order compare(const DecimalNumber& other) const;

  Value to_integer(Rounding rounding) const;
  double to_float() const;
  std::string plain_digits() const;  // With a point where it needs one; no sign and no exponent.
  std::string str() const;
};

Value make_decimal(DecimalNumber number);
const DecimalNumber* decimal_if(const Value& value);
// With Python's default context: 28 digits, ties to even.
DecimalNumber apply_to_decimals(Operator op, const DecimalNumber& left, const DecimalNumber& right);
inline constexpr int64_t kDecimalPrecision = 28;

template <typename T>
Order order_of(const T& left, const T& right) {
  if (left < right) return Order::kLess;
  if (right < left) return Order::kGreater;
  return left == right ? Order::kEqual : Order::kUnordered;
}

// For Object::compare.
template <typename T>
int sign_of_difference(const T& left, const T& right) {
  return static_cast<int>(right < left) - static_cast<int>(left < right);
}

}  // namespace plait
