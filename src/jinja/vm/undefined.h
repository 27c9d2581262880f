#pragma once

#include "value/value.h"

// Jinja's undefined values. Each carries the message for when it is used.
namespace plait::jinja {

Value undefined_name(std::string_view name);
Value undefined_parameter(std::string_view name);
Value undefined_member(const Value& owner, const Value& key);
Value undefined_for_missing_else();

// For an item or call of an undefined value: it again while dbt parses, and otherwise an error.
Value use_undefined(const Value& undefined);
Value attribute_of_undefined(const Value& undefined, std::string_view name);

}  // namespace plait::jinja
