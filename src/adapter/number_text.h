#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plait {

// A decimal number as it was typed, read exactly. It points into the text.
struct NumberText {
  char sign = 0;  // '-', '+' or none.
  std::string_view whole;
  std::string_view fraction;
  int64_t exponent = 0;
  bool plain_integer = false;  // No point and no exponent.

  // Of the value: 1.50 has a scale of 1, and 007 has one whole digit.
  int64_t scale() const;
  int64_t whole_digits() const;
  int64_t significant_digits() const;

  std::string fixed(size_t places) const;  // Cuts off the digits past `places`.
  bool fits_bits(int bits) const;          // As a signed integer of 32 or 64.
  bool survives_double() const;            // The nearest double prints as the same digits.
};

// [sign] digits [. digits] [e [sign] digits], and nothing else.
std::optional<NumberText> parse_number(std::string_view text);

}  // namespace plait
