#pragma once

#include "jinja/syntax/name.h"

namespace plait::jinja {

// range, dict, namespace, cycler, joiner and lipsum.
std::optional<Value> find_builtin_global(std::string_view name);

// `{% set subject.name = value %}`, which only a namespace allows.
void assign_attribute(const Value& subject, const Name& name, const Value& value);

size_t random_below(size_t limit);

}  // namespace plait::jinja
