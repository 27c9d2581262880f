#pragma once

#include "value/value.h"

namespace plait::jinja {

// Python's ast.literal_eval, without bytes and complex numbers; nullopt for other text.
std::optional<Value> parse_python_literal(std::string_view text);

}  // namespace plait::jinja
