#pragma once

#include "jinja/syntax/tree.h"
#include "value/object.h"

// Operators as templates have them: Python's, under the sandbox's rules, and minding Markup and undefined.
namespace plait::jinja {

// `subject.name`: an attribute first, then an item, or else undefined.
Value read_attribute(const Value& subject, const Name& name);
// `subject[key]`: an item first, then an attribute, or else undefined.
Value read_item(const Value& subject, const Value& key);
Value read_slice(const Value& subject, const Value& start, const Value& stop, const Value& step);
// An attribute alone. The sandbox hides those that start with an underscore.
std::optional<Value> safe_member(const Value& subject, std::string_view name);

// nullopt where `subject` has no such method, though it may have a callable attribute or item.
std::optional<Value> try_method(const Value& subject, std::string_view name, const Args& args);
// Throws where it has none.
Value call_method(const Value& subject, std::string_view name, std::initializer_list<Value> arguments = {});
Value call_value(const Value& callee, const Args& args);

Value calculate(Operator op, const Value& left, const Value& right);
bool holds(Comparison comparison, const Value& left, const Value& right);

}  // namespace plait::jinja
