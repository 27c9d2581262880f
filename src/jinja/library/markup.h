#pragma once

#include "jinja/vm/tag.h"
#include "value/object.h"

// The string that escape, safe and tojson give. dbt does not escape what it prints, but text that is
// added to such a string, or formatted into it, is still escaped for HTML.
namespace plait::jinja {

inline bool is_markup(const Value& value) { return value.is_string() && tag_of(value) == Tag::kMarkup; }
inline Value as_markup(const Value& text) { return tagged(text, Tag::kMarkup); }

Value escape(const Value& value);  // Leaves Markup as it is.
std::string strip_tags(std::string_view html);

Value calculate_with_markup(Operator op, const Value& left, const Value& right);
std::optional<Value> call_markup_method(const Value& markup, std::string_view name, const Args& args);
std::optional<Value> markup_member(const Value& markup, std::string_view name);

}  // namespace plait::jinja
