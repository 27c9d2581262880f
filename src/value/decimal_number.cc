#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/limits.h"
#include "value/numeric.h"

namespace plait {
namespace {

using Form = DecimalNumber::Form;

constexpr int64_t kLargestExponent = int64_t{1} << 50;

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string zeros(int64_t count) {
  check_item_count(static_cast<size_t>(count));
  std::string text(static_cast<size_t>(count), '0');
  return text;
}

void drop_leading_zeros(std::string& digits) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) digits = "0";
}

void increment(std::string& digits) {
  size_t at = digits.size();
  while (at > 0 && digits[at - 1] == '9') digits[--at] = '0';
  if (at == 0) {
    digits.insert(digits.begin(), '1');
  } else {
    ++digits[at - 1];
  }
}

bool rounds_away(std::string_view dropped, bool kept_is_odd, bool negative, Rounding rounding) {
  dropped = dropped.substr(0, dropped.find_last_not_of('0') + 1);
  if (dropped.empty()) return false;
  switch (rounding) {
    case Rounding::kHalfEven:
      return dropped > "5" || (dropped == "5" && kept_is_odd);
    case Rounding::kHalfUp:
      return dropped >= "5";
    case Rounding::kHalfDown:
      return dropped > "5";
    case Rounding::kCeiling:
      return !negative;
    case Rounding::kFloor:
      return negative;
    default:
      return rounding == Rounding::kUp;
  }
}

Order compare_magnitudes(const DecimalNumber& a, const DecimalNumber& b) {
  if (!a.is_finite() || !b.is_finite()) return order_of(a.form, b.form);
  if (a.adjusted() != b.adjusted()) return order_of(a.adjusted(), b.adjusted());
  const int64_t shared = std::min(a.exponent, b.exponent);
  return order_of(a.with_exponent(shared).digits, b.with_exponent(shared).digits);
}

// Signed, and scaled to an exponent that is not above its own.
Value coefficient(const DecimalNumber& number, int64_t exponent) {
  return parse_integer(cat(number.negative ? "-" : "", number.with_exponent(exponent).digits)).value_or(0);
}

Value magnitude(const DecimalNumber& number, int64_t exponent) {
  return absolute(coefficient(number, exponent));
}

DecimalNumber add(const DecimalNumber& a, const DecimalNumber& b) {
  const int64_t exponent = std::min(a.exponent, b.exponent);
  DecimalNumber sum =
      DecimalNumber::of(apply(Operator::kAdd, coefficient(a, exponent), coefficient(b, exponent)));
  sum.exponent = exponent;
  if (sum.is_zero()) sum.negative = a.negative && b.negative;
  return sum;
}

DecimalNumber divide(const DecimalNumber& a, const DecimalNumber& b) {
  const int64_t ideal_exponent = a.exponent - b.exponent;
  const int64_t extra = std::max<int64_t>(0, kDecimalPrecision + 1 + b.size() - a.size());
  const Value dividend = magnitude(a, a.exponent - extra);
  const Value divisor = magnitude(b, b.exponent);
  DecimalNumber quotient{a.negative != b.negative, apply(Operator::kFloorDivide, dividend, divisor).str(),
                         ideal_exponent - extra};
  if (apply(Operator::kModulo, dividend, divisor).truthy()) {
    quotient.digits += '1';  // Only so that it is not taken for a tie.
    --quotient.exponent;
  }
  while (quotient.exponent < ideal_exponent && quotient.digits.ends_with('0')) {
    quotient = quotient.with_exponent(quotient.exponent + 1);
  }
  return quotient;
}

DecimalNumber power(const DecimalNumber& base, const DecimalNumber& exponent) {
  if (exponent.compare(exponent.with_exponent(0)) != Order::kEqual) {
    throw Error("a Decimal can be raised only to a whole power; convert it with the float filter");
  }
  const int64_t times = absolute(exponent.to_integer(Rounding::kDown)).as_int();
  if (base.is_zero()) {
    if (times == 0) throw Error("invalid power of a Decimal zero");
    return {.negative = base.negative && times % 2 == 1,
            .form = exponent.negative ? DecimalNumber::Form::kInfinite : DecimalNumber::Form::kFinite};
  }
  check_item_count(static_cast<size_t>(std::abs(base.exponent)), static_cast<size_t>(times));
  const DecimalNumber raised{base.negative && times % 2 == 1,
                             apply(Operator::kPower, magnitude(base, base.exponent), times).str(),
                             base.exponent * times};
  return exponent.negative ? divide({false, "1"}, raised) : raised;
}

DecimalNumber apply_exactly(Operator op, const DecimalNumber& a, const DecimalNumber& b) {
  switch (op) {
    case Operator::kAdd:
      return add(a, b);
    case Operator::kSubtract:
      return add(a, {!b.negative, b.digits, b.exponent});
    case Operator::kMultiply:
      return {a.negative != b.negative, apply(op, magnitude(a, a.exponent), magnitude(b, b.exponent)).str(),
              a.exponent + b.exponent};
    case Operator::kPower:
      return power(a, b);
    default:
      break;
  }
  if (b.is_zero()) throw Error("division by zero");
  if (op == Operator::kDivide) return divide(a, b);
  // Unlike those of integers, these two cut towards zero.
  const int64_t shared = std::min(a.exponent, b.exponent);
  const auto result = [&](Operator which) {
    return apply(which, magnitude(a, shared), magnitude(b, shared)).str();
  };
  const DecimalNumber quotient{a.negative != b.negative, result(Operator::kFloorDivide)};
  if (quotient.size() > kDecimalPrecision) throw Error("the quotient has more digits than a Decimal holds");
  return op == Operator::kModulo ? DecimalNumber{a.negative, result(op), shared} : quotient;
}

}  // namespace

std::optional<DecimalNumber> DecimalNumber::parse(std::string_view text) {
  DecimalNumber number{take_sign(text)};
  if (equals_ignoring_case(text, "inf") || equals_ignoring_case(text, "infinity"))
    number.form = Form::kInfinite;
  if (equals_ignoring_case(text, "nan")) number.form = Form::kNotANumber;
  if (!number.is_finite()) return number;

  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view exponent = text.substr(mark + 1);
    const bool negative = take_sign(exponent);
    if (exponent.empty() || !is_digits(exponent)) return std::nullopt;
    int64_t size = kLargestExponent;
    std::from_chars(exponent.begin(), exponent.end(), size);
    number.exponent = std::min(size, kLargestExponent) * (negative ? -1 : 1);
    text = text.substr(0, mark);
  }
  number.digits = text;
  if (const size_t point = text.find('.'); point != std::string_view::npos) {
    number.digits.erase(point, 1);
    number.exponent -= number.size() - static_cast<int64_t>(point);
  }
  if (number.digits.empty() || !is_digits(number.digits)) return std::nullopt;
  drop_leading_zeros(number.digits);
  return number;
}

DecimalNumber DecimalNumber::of(const Value& number) {
  if (const DecimalNumber* decimal = decimal_if(number)) return *decimal;
  if (number.is_bool()) return of(number.as_int());
  if (!number.is_float()) return parse(number.str()).value_or(DecimalNumber());
  // A double has as many decimal places as it has binary ones.
  int places = 0;
  for (double rest = number.as_float(); std::isfinite(rest) && rest != std::trunc(rest); rest *= 2) ++places;
  std::array<char, 1400> text{};
  char* end =
      std::to_chars(text.begin(), text.end(), number.as_float(), std::chars_format::fixed, places).ptr;
  return parse({text.data(), end}).value_or(DecimalNumber());
}

DecimalNumber DecimalNumber::with_exponent(int64_t wanted, Rounding rounding) const {
  if (!is_finite()) return *this;
  if (is_zero()) return {negative, "0", wanted};
  if (wanted <= exponent) return {negative, digits + zeros(exponent - wanted), wanted};
  const int64_t kept_size = size() - (wanted - exponent);
  std::string kept = kept_size > 0 ? digits.substr(0, static_cast<size_t>(kept_size)) : "0";
  const std::string dropped = kept_size >= 0 ? digits.substr(static_cast<size_t>(kept_size)) : "01";
  if (rounds_away(dropped, (kept.back() - '0') % 2 == 1, negative, rounding)) increment(kept);
  return {negative, std::move(kept), wanted};
}

DecimalNumber DecimalNumber::with_at_most(int64_t significant_digits) const {
  if (size() <= significant_digits) return *this;
  // Rounding 999 up adds a digit again.
  return with_exponent(exponent + size() - significant_digits).with_at_most(significant_digits);
}

DecimalNumber DecimalNumber::quantized(int64_t wanted, Rounding rounding) const {
  DecimalNumber result = with_exponent(wanted, rounding);
  if (form == Form::kInfinite || result.size() > kDecimalPrecision) {
    throw Error("the result has more digits than a Decimal holds");
  }
  return result;
}

Order DecimalNumber::compare(const DecimalNumber& other) const {
  if (form == Form::kNotANumber || other.form == Form::kNotANumber) return Order::kUnordered;
  const auto sign = [](const DecimalNumber& number) {
    return number.is_zero() ? 0 : 1 - (2 * int{number.negative});
  };
  if (sign(*this) != sign(other) || is_zero()) return order_of(sign(*this), sign(other));
  return negative ? compare_magnitudes(other, *this) : compare_magnitudes(*this, other);
}

Value DecimalNumber::to_integer(Rounding rounding) const {
  if (!is_finite()) throw Error(cat("cannot convert ", str(), " to an integer"));
  return coefficient(with_exponent(0, rounding), 0);
}

double DecimalNumber::to_float() const {
  if (form == Form::kNotANumber) return std::nan("");
  const std::string text = cat(digits, "e", exponent);
  // from_chars leaves this alone when the number is out of range.
  double result = form == Form::kInfinite || adjusted() > 0 ? HUGE_VAL : 0;
  if (is_finite()) std::from_chars(text.data(), text.data() + text.size(), result);
  return negative ? -result : result;
}

std::string DecimalNumber::plain_digits() const {
  if (exponent >= 0) return with_exponent(0).digits;
  std::string text = zeros(std::max<int64_t>(0, -adjusted())) + digits;
  return text.insert(text.size() - static_cast<size_t>(-exponent), ".");
}

std::string DecimalNumber::str() const {
  const std::string_view sign = negative ? "-" : "";
  if (!is_finite()) return cat(sign, form == Form::kInfinite ? "Infinity" : "NaN");
  if (exponent <= 0 && adjusted() >= -6) return cat(sign, plain_digits());
  return cat(sign, digits[0], size() > 1 ? "." : "", digits.substr(1), adjusted() < 0 ? "E" : "E+",
             adjusted());
}

DecimalNumber apply_to_decimals(Operator op, const DecimalNumber& left, const DecimalNumber& right) {
  if (left.is_finite() && right.is_finite())
    return apply_exactly(op, left, right).with_at_most(kDecimalPrecision);
  return DecimalNumber::of(apply_to_numbers(op, left.to_float(), right.to_float()));
}

}  // namespace plait
