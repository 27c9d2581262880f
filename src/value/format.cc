#include "value/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/diagnostic.h"
#include "base/text.h"
#include "value/limits.h"
#include "value/numeric.h"
#include "value/scanner.h"
#include "value/unicode.h"

namespace plait {
namespace {

constexpr int kDefaultPrecision = 6;
constexpr int kReprExponentFrom = 16;

[[noreturn]] void throw_unknown_type(char type, std::string_view type_name) {
  throw Error(cat("unknown format code '", type, "' for object of type '", type_name, "'"));
}

std::string pad(std::string_view prefix, std::string_view body, const FormatSpec& spec, char default_align) {
  const size_t missing = spec.width - std::min(spec.width, prefix.size() + count_code_points(body));
  check_text_size(spec.fill.size(), missing);
  const auto fill = [&](size_t count) {
    std::string text;
    for (size_t i = 0; i < count; ++i) text += spec.fill;
    return text;
  };
  switch (spec.align != 0 ? spec.align : default_align) {
    case '<':
      return cat(prefix, body, fill(missing));
    case '^':
      return cat(fill(missing / 2), prefix, body, fill(missing - (missing / 2)));
    case '=':
      return cat(prefix, fill(missing), body);
    default:
      return cat(fill(missing), prefix, body);
  }
}

// A number's text in the pieces that padding and grouping treat apart.
struct NumberText {
  bool negative = false;
  std::string base_prefix;
  std::string whole;
  std::string rest;
};

std::string assemble(NumberText number, const FormatSpec& spec) {
  const char positive_sign = spec.sign == '-' ? '\0' : spec.sign;
  const char sign = number.negative ? '-' : positive_sign;
  const std::string prefix = cat(std::string(sign != 0 ? 1 : 0, sign), number.base_prefix);
  if (spec.grouping != 0 && !number.whole.empty()) {
    const size_t group = is_one_of(spec.type, "boxX") ? 4 : 3;
    const size_t around = prefix.size() + number.rest.size();
    const size_t least =
        spec.fill == "0" && spec.align == '=' ? spec.width - std::min(spec.width, around) : 0;
    check_text_size(least);
    std::string grouped;
    for (size_t i = 0; i < number.whole.size() || grouped.size() < least; ++i) {
      if (i > 0 && i % group == 0) grouped += spec.grouping;
      grouped += i < number.whole.size() ? number.whole[number.whole.size() - 1 - i] : '0';
    }
    number.whole.assign(grouped.rbegin(), grouped.rend());
  }
  return pad(prefix, number.whole + number.rest, spec, '>');
}

std::string format_integer(const Value& integer, const FormatSpec& spec) {
  if (spec.no_negative_zero) throw Error("'z' is not allowed in an integer's format");
  if (spec.type == 'c') {
    if (spec.sign != 0 || spec.alternate)
      throw Error("a sign or '#' is not allowed with the format code 'c'");
    std::string character;
    append_code_point(character, static_cast<char32_t>(std::clamp<int64_t>(integer.as_int(), -1, INT32_MAX)));
    return pad("", character, spec, '>');
  }
  if (spec.type != 0 && !is_one_of(spec.type, "dnboxX")) throw_unknown_type(spec.type, integer.type_name());
  int base = is_one_of(spec.type, "xX") ? 16 : 10;
  if (is_one_of(spec.type, "bo")) base = spec.type == 'b' ? 2 : 8;
  std::string digits = integer_digits(integer, base);
  if (std::cmp_greater(spec.precision, digits.size())) {
    digits.insert(0, static_cast<size_t>(spec.precision) - digits.size(), '0');
  }
  return assemble(
      {compare_numbers(integer, 0) == Order::kLess, spec.alternate && base != 10 ? cat('0', spec.type) : "",
       spec.type == 'X' ? to_upper(digits) : digits, ""},
      spec);
}

// The digits of a number, and the exponent written after them, if any.
struct Notation {
  DecimalNumber mantissa;
  std::optional<int64_t> exponent;
};

Notation scientific(DecimalNumber number) {
  const int64_t exponent = number.adjusted();
  number.exponent -= exponent;
  return {std::move(number), exponent};
}

DecimalNumber with_exactly(const DecimalNumber& number, int64_t significant_digits) {
  const DecimalNumber rounded = number.with_at_most(significant_digits);
  return rounded.with_exponent(rounded.adjusted() + 1 - significant_digits);
}

Notation scientific(const DecimalNumber& number, int places) {
  if (!number.is_zero()) return scientific(with_exactly(number, places + 1));
  return {number.with_exponent(-places), 0};
}

DecimalNumber shortest(double number) {
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr;
  return DecimalNumber::parse({text.data(), end}).value_or(DecimalNumber());
}

// The codes g and n, and no code at all, which keeps a digit after the point.
Notation general_notation(double number, const FormatSpec& spec) {
  const bool as_repr = spec.type == 0 && spec.precision < 0;
  const int precision = spec.precision < 0 ? kDefaultPrecision : std::max(spec.precision, 1);
  DecimalNumber digits = as_repr ? shortest(number) : with_exactly(DecimalNumber::of(number), precision);
  const int64_t magnitude = digits.is_zero() ? 0 : digits.adjusted();
  while (!spec.alternate && digits.size() > 1 && digits.digits.back() == '0') {
    digits.digits.pop_back();
    ++digits.exponent;
  }
  if (digits.is_zero() && !spec.alternate) digits.exponent = 0;
  const int exponent_from = as_repr ? kReprExponentFrom : precision - (spec.type == 0 ? 1 : 0);
  if (magnitude < -4 || magnitude >= exponent_from) return scientific(digits);
  return {spec.type == 0 && digits.exponent >= 0 ? digits.with_exponent(-1) : digits, std::nullopt};
}

Notation float_notation(double number, const FormatSpec& spec) {
  const int places = spec.precision < 0 ? kDefaultPrecision : spec.precision;
  if (spec.type == '%') number *= 100;
  if (!std::isfinite(number)) return {DecimalNumber::of(number), std::nullopt};
  if (is_one_of(spec.type, "fF%")) return {DecimalNumber::of(number).with_exponent(-places), std::nullopt};
  if (is_one_of(spec.type, "eE")) return scientific(DecimalNumber::of(number), places);
  return general_notation(number, spec);
}

// Without a precision, a Decimal shows the digits that it has.
Notation decimal_notation(DecimalNumber number, const FormatSpec& spec) {
  if (spec.type == '%') number.exponent += 2;
  if (is_one_of(spec.type, "fF%") || !number.is_finite()) {
    return {spec.precision < 0 ? number : number.with_exponent(-spec.precision), std::nullopt};
  }
  if (is_one_of(spec.type, "eE")) {
    if (spec.precision < 0) return scientific(number);
    if (number.is_zero()) return {number.with_exponent(-spec.precision), number.exponent + spec.precision};
    return scientific(number, spec.precision);
  }
  if (spec.precision >= 0) number = number.with_at_most(std::max(spec.precision, 1));
  return number.exponent <= 0 && number.adjusted() >= -6 ? Notation{number, std::nullopt}
                                                         : scientific(number);
}

NumberText notation_text(const Notation& notation, const FormatSpec& spec, bool is_decimal) {
  const DecimalNumber& mantissa = notation.mantissa;
  NumberText text;
  if (mantissa.is_finite()) {
    const std::string digits = mantissa.plain_digits();
    text.whole = digits.substr(0, digits.find('.'));
    text.rest = digits.substr(text.whole.size());
    if (text.rest.empty() && spec.alternate) text.rest = ".";
  } else {
    text.rest = DecimalNumber{false, "0", 0, mantissa.form}.str();
    if (is_decimal) return {mantissa.negative, "", "", text.rest};
    text.rest = to_lower(text.rest.substr(0, 3));
  }
  if (notation.exponent) {
    const int64_t size = std::abs(*notation.exponent);
    append(text.rest, *notation.exponent < 0 ? "e-" : "e+", size < 10 && !is_decimal ? "0" : "", size);
  }
  if (is_one_of(spec.type, "EFG") || (is_decimal && spec.type == 0)) text.rest = to_upper(text.rest);
  text.negative = mantissa.negative && mantissa.form != DecimalNumber::Form::kNotANumber &&
                  !(spec.no_negative_zero && mantissa.is_zero());
  return text;
}

std::optional<int> take_count(Scanner& text) {
  const std::optional<int> count = text.take_number(1, 9);
  check_item_count(static_cast<size_t>(count.value_or(0)));
  return count;
}

FormatSpec parse_spec(std::string_view whole, bool for_number) {
  Scanner text(whole);
  FormatSpec spec;
  const size_t fill_size = offset_of_code_point(whole, 1);
  const bool has_fill = fill_size < whole.size() && is_one_of(whole[fill_size], "<>=^");
  if (has_fill) spec.fill = text.take_bytes(fill_size);
  spec.align = text.take_one_of("<>=^");
  spec.sign = text.take_one_of("+- ");
  spec.no_negative_zero = text.take("z");
  spec.alternate = text.take("#");
  if (!has_fill && text.take("0")) {
    spec.fill = "0";
    if (spec.align == 0 && for_number) spec.align = '=';
  }
  spec.width = static_cast<size_t>(take_count(text).value_or(0));
  spec.grouping = text.take_one_of(",_");
  const bool has_point = text.take(".");
  if (has_point) spec.precision = take_count(text).value_or(-1);
  spec.type = text.peek();
  const bool can_group =
      spec.type == 0 || is_one_of(spec.type, spec.grouping == '_' ? "deEfFgG%boxX" : "deEfFgG%");
  if (text.rest().size() > 1 || (has_point && spec.precision < 0) || (spec.grouping != 0 && !can_group)) {
    throw Error(cat("invalid format specifier '", whole, "'"));
  }
  return spec;
}

}  // namespace

std::string float_repr(double number) {
  const double size = std::fabs(number);
  if (!(size >= 1e-4 && size < 1e16)) return format_number(number, {});
  std::array<char, 32> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed).ptr);
  return contains(text, ".") ? text : text + ".0";
}

std::string zero_padded(int64_t natural, size_t width) {
  std::string digits = cat(natural);
  return digits.insert(0, width - std::min(width, digits.size()), '0');
}

std::string format_text(std::string_view text, const FormatSpec& spec) {
  if (spec.precision >= 0)
    text = text.substr(0, offset_of_code_point(text, static_cast<size_t>(spec.precision)));
  return pad("", text, spec, '<');
}

std::string format_number(const Value& number, const FormatSpec& spec) {
  const bool is_float_type = is_one_of(spec.type, "eEfFgG%");
  if (is_integer(number) && !is_float_type) return format_integer(number, spec);
  if (!is_float_type && spec.type != 0 && spec.type != 'n') throw_unknown_type(spec.type, number.type_name());
  const DecimalNumber* decimal = decimal_if(number);
  NumberText text = notation_text(
      decimal != nullptr ? decimal_notation(*decimal, spec) : float_notation(number.as_float(), spec), spec,
      decimal != nullptr);
  if (spec.type == '%') text.rest += '%';
  return assemble(std::move(text), spec);
}

std::string format_value(const Value& value, std::string_view spec) {
  if (spec.empty()) return value.str();
  if (is_number(value)) {
    const FormatSpec parsed = parse_spec(spec, true);
    if (is_integer(value) && parsed.precision >= 0 && !is_one_of(parsed.type, "eEfFgG%")) {
      throw Error("precision is not allowed in an integer's format");
    }
    return format_number(value, parsed);
  }
  if (value.is_object()) {
    const Value pattern(spec);
    if (const std::optional<Value> text = value.as_object().call_method("strftime", {{&pattern, 1}, {}})) {
      return text->str();
    }
  }
  if (!text_of(value)) throw Error(cat("a format specifier cannot be used with ", value.type_name()));
  const FormatSpec parsed = parse_spec(spec, false);
  if (parsed.type != 0 && parsed.type != 's') throw_unknown_type(parsed.type, "str");
  if (parsed.sign != 0 || parsed.alternate || parsed.no_negative_zero || parsed.grouping != 0 ||
      parsed.align == '=') {
    throw Error(cat("the format specifier '", spec, "' is for numbers, not strings"));
  }
  return format_text(value.str(), parsed);
}

}  // namespace plait
