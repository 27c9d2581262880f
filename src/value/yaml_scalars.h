#pragma once

#include "value/value.h"

// What an unquoted scalar means in YAML 1.1.
namespace plait {

enum class ScalarType : uint8_t { kString, kNull, kBool, kInt, kFloat, kTimestamp };

ScalarType type_of_plain_scalar(std::string_view text);

// Throws where the text is not of that type, as with a tag or the date 2024-02-30.
Value scalar_value(ScalarType type, std::string_view text);

}  // namespace plait
