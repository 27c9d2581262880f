#pragma once

#include <optional>

#include "value/value.h"

// Members of Python's string enums: strings in every way, which also have a `name` and a `value`.
namespace plait::jinja {

// The same one for an equal `value`. Its name is that in CamelCase, unless one is given.
Value text_enum(std::string_view value, std::string_view name = {});

// nullopt for any other string or attribute.
std::optional<Value> text_enum_attribute(const Value& text, std::string_view attribute);

}  // namespace plait::jinja
