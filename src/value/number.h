#pragma once

#include "value/value.h"

// Numbers that do not fit a machine word.
namespace plait {

// An integer of any size from its digits, with an optional sign; nullopt for other text.
std::optional<Value> parse_integer(std::string_view digits, int base = 10);
bool is_big_integer(const Value& value);
inline bool is_integer(const Value& value) {
  return value.is_int() || value.is_bool() || is_big_integer(value);
}

Value make_decimal(std::string_view text);  // Python's Decimal(text)
bool is_decimal(const Value& value);

}  // namespace plait
