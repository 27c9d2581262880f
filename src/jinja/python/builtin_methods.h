#pragma once

#include "value/object.h"

// The method tables of the kinds that are not Objects.
namespace plait::jinja {

using BuiltinMethod = Method<const Value>;

std::span<const BuiltinMethod> string_methods();
std::span<const BuiltinMethod> string_case_methods();
std::span<const BuiltinMethod> list_methods();
std::span<const BuiltinMethod> tuple_methods();
std::span<const BuiltinMethod> dict_methods();
std::span<const BuiltinMethod> integer_methods();
std::span<const BuiltinMethod> float_methods();

Value format_string(const Value& self, const Args& args);
Value format_string_with_map(const Value& self, const Args& args);
Value encode_string(const Value& self, const Args& args);

}  // namespace plait::jinja
