#include "adapter/number_text.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace plait {
namespace {

constexpr size_t kLongestExponent = 3;

std::string_view take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

char take_one_of(std::string_view& text, char a, char b) {
  if (text.empty() || (text[0] != a && text[0] != b)) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

// The digit that counts 10 to the `power`.
char digit_at(const NumberText& number, int64_t power) {
  const int64_t place = power - number.exponent;
  if (place >= std::ssize(number.whole) || -place > std::ssize(number.fraction)) return '0';
  return place >= 0 ? number.whole[number.whole.size() - 1 - place] : number.fraction[-place - 1];
}

// The powers of ten of the first and last digits that are not zero; nullopt for zero.
std::optional<std::pair<int64_t, int64_t>> extent(const NumberText& number) {
  int64_t high = number.exponent + std::ssize(number.whole) - 1;
  int64_t low = number.exponent - std::ssize(number.fraction);
  while (high >= low && digit_at(number, high) == '0') --high;
  if (high < low) return std::nullopt;
  while (digit_at(number, low) == '0') ++low;
  return std::pair(high, low);
}

}  // namespace

int64_t NumberText::scale() const {
  if (plain_integer) return 0;
  const auto powers = extent(*this);
  return powers ? std::max<int64_t>(0, -powers->second) : 0;
}

int64_t NumberText::whole_digits() const {
  const auto powers = extent(*this);
  return powers ? std::max<int64_t>(0, powers->first + 1) : 0;
}

int64_t NumberText::significant_digits() const {
  const auto powers = extent(*this);
  return powers ? powers->first - powers->second + 1 : 0;
}

std::string NumberText::fixed(size_t places) const {
  std::string text = sign == '-' ? "-" : "";
  for (int64_t power = std::max<int64_t>(whole_digits(), 1) - 1; power >= -static_cast<int64_t>(places);
       --power) {
    if (power == -1) text += '.';
    text += digit_at(*this, power);
  }
  return text;
}

bool NumberText::fits_bits(int bits) const {
  if (std::ssize(whole) + exponent < (bits == 32 ? 10 : 19)) return true;
  const std::string text = fixed(0);
  int64_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return false;
  return bits == 64 || value == static_cast<int32_t>(value);
}

bool NumberText::survives_double() const {
  constexpr int64_t kAlwaysKept = 15;
  constexpr int64_t kSafeExponent = 280;
  if (std::ssize(whole) + std::ssize(fraction) <= kAlwaysKept && std::abs(exponent) < kSafeExponent)
    return true;
  const int64_t digits = significant_digits();
  if (digits == 0) return true;
  const std::string typed = cat(whole, '.', fraction, "0e", exponent);
  double value = 0;
  if (std::from_chars(typed.data(), typed.data() + typed.size(), value).ec != std::errc()) return false;
  std::array<char, 64> buffer{};
  const auto prints_the_same = [&](std::to_chars_result end) {
    std::optional<NumberText> printed = parse_number({buffer.data(), end.ptr});
    if (end.ec != std::errc() || !printed) return false;
    printed->sign = sign;
    return printed->scale() == scale() && printed->fixed(scale()) == fixed(scale());
  };
  // Programs write either the shortest text that reads back, or a fixed count of digits.
  char* const last = buffer.data() + buffer.size();
  return prints_the_same(std::to_chars(buffer.data(), last, value, std::chars_format::scientific)) ||
         prints_the_same(std::to_chars(buffer.data(), last, value, std::chars_format::scientific,
                                       static_cast<int>(digits - 1)));
}

std::optional<NumberText> parse_number(std::string_view text) {
  NumberText number;
  number.sign = take_one_of(text, '-', '+');
  number.whole = take_digits(text);
  number.plain_integer = text.empty();
  if (take_one_of(text, '.', '.') != 0) number.fraction = take_digits(text);
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (take_one_of(text, 'e', 'E') != 0) {
    const bool negative = take_one_of(text, '-', '+') == '-';
    const std::string_view digits = take_digits(text);
    if (digits.empty() || digits.size() > kLongestExponent) return std::nullopt;
    std::from_chars(digits.data(), digits.data() + digits.size(), number.exponent);
    if (negative) number.exponent = -number.exponent;
  }
  return text.empty() ? std::optional(number) : std::nullopt;
}

}  // namespace plait
