#pragma once

#include "value/object.h"

// The attributes and methods of Python's values: str, list, dict, tuple, numbers and every Object.
namespace plait::jinja {

// getattr(): a data attribute, or a method bound to `self`. Never a dict's item.
std::optional<Value> get_member(const Value& self, std::string_view name);

// Calls a method without binding it first; nullopt when `self` has no method of that name.
std::optional<Value> call_member(const Value& self, std::string_view name, const Args& args);

}  // namespace plait::jinja
